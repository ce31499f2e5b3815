/** Reads the cards that decide when a run ends and whether it writes dumps. */
package io.nightgrid.solverinput.lsdyna.control;
