/** Moves results, logs and inputs between a job's storage and the user's machine. */
package io.nightgrid.cli.transfer;
