/**
 * Nightgrid's Kubernetes API: one class for each kind, with records for its spec and status. {@code
 * make crds} generates the chart's CRDs and the API reference from them.
 *
 * <p>The commands bind to the records without Fabric8 on the class path, so a record may use
 * Fabric8 only in annotations. They read an absent enum field as its first constant, so an enum
 * lists its default first.
 */
package io.nightgrid.api;
