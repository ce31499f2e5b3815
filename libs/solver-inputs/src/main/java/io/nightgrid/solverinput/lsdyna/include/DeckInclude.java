package io.nightgrid.solverinput.lsdyna.include;

import io.nightgrid.solverinput.SourceLocation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file that an include keyword names.
 *
 * @param name as written, with continuation lines joined
 * @param keyword such as {@code *INCLUDE_TRANSFORM}
 * @param followed whether the file holds keywords of this deck; otherwise it is other data that the
 *     solver needs, such as a forming result, and is not looked into
 * @param file its real path; null if it was not found
 * @param depth 1 where the main file names it
 */
public record DeckInclude(
    String name,
    String keyword,
    boolean followed,
    @Nullable Path file,
    SourceLocation at,
    int depth) {
  public boolean found() {
    return file != null;
  }
}
