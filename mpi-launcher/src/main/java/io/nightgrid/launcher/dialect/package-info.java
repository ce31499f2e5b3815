/** The interface between the launcher and a solver, with one subpackage for each dialect. */
package io.nightgrid.launcher.dialect;
