package io.nightgrid.solverinput.lsdyna.control;

import io.nightgrid.solverinput.SourceLocation;
import org.jspecify.annotations.Nullable;

/**
 * A deck's {@code *DATABASE_BINARY_RUNRSF} card.
 *
 * @param cycles time steps between dumps; null if only the solver can tell
 * @param files NR, the number of sets used in rotation; null if only the solver can tell
 */
public record RunningRestartCard(@Nullable Long cycles, @Nullable Long files, SourceLocation at) {
  /** Returns false for a card that asks for no dumps, as pre-processors leave behind. */
  public boolean isActive() {
    return cycles == null || cycles != 0;
  }
}
