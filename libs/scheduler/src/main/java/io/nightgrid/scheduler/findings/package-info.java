/** What jobs mean for each other: dependencies, and the faults that they find on hosts. */
package io.nightgrid.scheduler.findings;
