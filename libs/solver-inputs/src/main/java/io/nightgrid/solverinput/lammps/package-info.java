/** Reads LAMMPS scripts. Start at {@link io.nightgrid.solverinput.lammps.LammpsInput}. */
package io.nightgrid.solverinput.lammps;
