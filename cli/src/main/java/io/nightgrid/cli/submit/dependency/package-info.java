/** Finds the earlier jobs that a submission waits for, and refuses what could never start. */
package io.nightgrid.cli.submit.dependency;
