/**
 * The API client of the short-lived commands: the kubectl plugin and the grid gateway. It runs
 * kubectl, which starts faster than a Java client and knows every way to log in, and binds the
 * answers to the spec and status records of {@code crds}. Nothing here may load Fabric8.
 */
package io.nightgrid.kubectl;
