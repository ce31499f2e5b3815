/**
 * Every decision of Nightgrid, as pure functions of a snapshot and a time: window calendars,
 * placement, the job lifecycle and usage accounting. Nothing here uses a Kubernetes client, a file,
 * the network or the system clock. {@link io.nightgrid.scheduler.Scheduler} lists the steps of one
 * cycle.
 */
package io.nightgrid.scheduler;
