/** Pauses an unedited LAMMPS input, and replays its settings to resume it. */
package io.nightgrid.launcher.dialect.lammps.replay;
