/** Runs a command line, and turns what a verb returns or throws into an exit code. */
package io.nightgrid.cli.command;
