/** A local cluster whose hosts, disks and file server can each be broken separately. */
package io.nightgrid.e2e.soak.cluster;
