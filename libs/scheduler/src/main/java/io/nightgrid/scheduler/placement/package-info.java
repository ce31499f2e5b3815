/** Combines quotas, capacity, ports and checkpoint slots into one decision for each job. */
package io.nightgrid.scheduler.placement;
