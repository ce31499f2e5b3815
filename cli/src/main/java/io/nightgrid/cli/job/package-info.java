/** Finds, watches, names and prints DynaJobs, for all verbs. */
package io.nightgrid.cli.job;
