/** Which waiting jobs may be placed, and in what order. A rule that holds jobs back goes here. */
package io.nightgrid.scheduler.queue;
