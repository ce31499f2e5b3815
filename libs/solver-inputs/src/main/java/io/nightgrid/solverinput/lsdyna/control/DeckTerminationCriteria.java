package io.nightgrid.solverinput.lsdyna.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a run ends.
 *
 * @param time the end time; null if the deck has none or only the solver can tell it
 * @param otherCriteria what may end the run sooner, such as "ENDCYC" or "*TERMINATION_SENSOR"
 */
public record DeckTerminationCriteria(@Nullable Double time, List<String> otherCriteria) {}
