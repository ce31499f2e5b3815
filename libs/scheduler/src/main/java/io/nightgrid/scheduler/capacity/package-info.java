/** What is free on hosts and pools during one cycle, and where a gang fits or can reserve. */
package io.nightgrid.scheduler.capacity;
