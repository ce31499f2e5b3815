package io.nightgrid.solverinput.lsdyna.include;

import io.nightgrid.solverinput.lsdyna.include.IncludeCardReader.Layout;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the names under an include keyword stand for, and where they are. */
record IncludeKeyword(Role role, Layout layout) {
  private static final Pattern DATA =
      Pattern.compile(
          "INCLUDE_(BINARY|TRANSFORM_BINARY|NASTRAN|TRIM|COSIM|ISPG|(STAMPED|COMPENSATION|WD)_.*)");

  /** What a name stands for. */
  enum Role {
    SEARCH_PATH,
    KEYWORDS,
    DATA,
    /** The keyword is not one that is known to read a file, so a miss is no error. */
    PERHAPS_DATA
  }

  /** Returns null for any keyword that names no file or folder. */
  static @Nullable IncludeKeyword of(String name) {
    return switch (name) {
      case "INCLUDE" -> new IncludeKeyword(Role.KEYWORDS, Layout.EVERY_CARD);
      case "INCLUDE_PATH", "INCLUDE_PATH_RELATIVE" ->
          new IncludeKeyword(Role.SEARCH_PATH, Layout.EVERY_CARD);
      case "INCLUDE_TRANSFORM" -> new IncludeKeyword(Role.KEYWORDS, Layout.FIRST_CARD_THEN_FACTORS);
      case "INCLUDE_AUTO_OFFSET", "INCLUDE_AUTO_OFFSET_USER" ->
          new IncludeKeyword(Role.KEYWORDS, Layout.FIRST_CARD);
      case "INCLUDE_MULTISCALE", "INCLUDE_MULTISCALE_SPOTWELD" ->
          new IncludeKeyword(Role.DATA, Layout.SECOND_CARD);
      case "INCLUDE_COMPENSATION_SYMMETRIC_LINES", "INCLUDE_COMPENSATION_TANGENT_CONSTRAINT" ->
          null;
      default ->
          name.startsWith("INCLUDE_")
              ? new IncludeKeyword(
                  DATA.matcher(name).matches() ? Role.DATA : Role.PERHAPS_DATA, Layout.FIRST_CARD)
              : null;
    };
  }
}
