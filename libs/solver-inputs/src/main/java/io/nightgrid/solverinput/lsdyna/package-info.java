/** Reads LS-DYNA keyword decks. Start at {@link io.nightgrid.solverinput.lsdyna.LsDynaDeck}. */
package io.nightgrid.solverinput.lsdyna;
