/** Saves one host's working copy of the job's folder to the store, and restores it. */
package io.nightgrid.launcher.rundirectory;
