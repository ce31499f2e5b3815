/** Starts, finds and ends the job's processes on this host, and relays their output. */
package io.nightgrid.launcher.process;
