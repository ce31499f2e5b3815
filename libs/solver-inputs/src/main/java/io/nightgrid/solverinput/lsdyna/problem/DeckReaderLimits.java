package io.nightgrid.solverinput.lsdyna.problem;

import io.nightgrid.solverinput.SourceLocation;
import java.util.Locale;

/** The limits that bound the reader's time and memory. A file's size has none. */
public final class DeckReaderLimits {
  /** Levels of includes below the main file. */
  public static final int NESTING = 50;

  /** File names under include keywords, counted each time they are read. */
  public static final int INCLUDES = 10_000;

  /** Folders under {@code *INCLUDE_PATH} keywords, counted each time they are read. */
  public static final int SEARCH_PATHS = 1_000;

  public static final int MODULES = 100;

  /** Parameter definitions, counted each time they are read. */
  public static final int PARAMETERS = 100_000;

  /** Characters in a file name or formula, with its continuation lines. */
  public static final int CONTINUED_CHARS = 1_024;

  /** Bytes in a line that the reader interprets. Other lines may be of any length. */
  public static final int LINE_BYTES = 4_096;

  /** Bytes in a pfile, and characters of pfile text in a deck. */
  public static final int PFILE_SIZE = 262_144;

  /** Problems of one kind that are listed. */
  public static final int PROBLEMS_OF_A_KIND = 100;

  private DeckReaderLimits() {}

  /** Ends the reading if the count is past its limit. */
  public static void require(long count, int limit, String what, SourceLocation at, String remedy) {
    if (count > limit) {
      String cause = String.format(Locale.ROOT, "The limit of %,d %s is passed here.", limit, what);
      throw new ExceededException(
          new DeckProblem(DeckProblem.Kind.LIMIT_EXCEEDED, at, cause, remedy));
    }
  }

  /** Ends the reading of a deck or pfile, whose reader reports it as a problem. */
  public static final class ExceededException extends RuntimeException {
    public final transient DeckProblem problem;

    ExceededException(DeckProblem problem) {
      super(problem.cause());
      this.problem = problem;
    }
  }
}
