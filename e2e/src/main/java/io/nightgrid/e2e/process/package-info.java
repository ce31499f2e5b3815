/** Processes, files and waiting, with no knowledge of Kubernetes. */
package io.nightgrid.e2e.process;
