package io.nightgrid.solverinput.lsdyna.include;

import io.nightgrid.solverinput.SourceLocation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file that an include keyword names. It holds keywords, or other data that the solver needs,
 * such as a forming result.
 *
 * @param name as written, with continuation lines joined
 * @param keyword such as {@code *INCLUDE_TRANSFORM}
 * @param file its real path; null if it was not found
 * @param depth 1 where the main file names it
 */
public record DeckInclude(
    String name, String keyword, @Nullable Path file, SourceLocation at, int depth) {
  public boolean found() {
    return file != null;
  }
}
