/** Runs short programs, and finds the user, groups and umask that a submitted job inherits. */
package io.nightgrid.batch.process;
