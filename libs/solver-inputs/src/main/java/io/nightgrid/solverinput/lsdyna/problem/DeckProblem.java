package io.nightgrid.solverinput.lsdyna.problem;

import io.nightgrid.solverinput.SourceLocation;

/**
 * Something wrong with a deck or pfile. Its texts quote the user's files, control characters and
 * all.
 *
 * @param cause whole sentences that say what is wrong
 * @param remedy whole sentences that say what to do
 */
public record DeckProblem(Kind kind, SourceLocation at, String cause, String remedy) {
  /** Returns whether the job must not start. Otherwise this is a warning. */
  public boolean isError() {
    return kind.error;
  }

  @Override
  public String toString() {
    return at + ": " + cause + " " + remedy;
  }

  /** The sorts of problem. Scripts see these names. */
  public enum Kind {
    UNREADABLE(true),
    MALFORMED(true),
    LIMIT_EXCEEDED(true),
    MISSING_INCLUDE(true),
    INCLUDE_CYCLE(true),
    CANNOT_STAGE(true),
    DUMPS_DISABLED(true),
    CASES(true),
    DIRECTORY_IN_DECK(true),
    DIRECTORY_IN_PFILE(false),
    ENCRYPTED(false),
    UNKNOWN_TERMINATION(false),
    DOUBTFUL(false);

    private final boolean error;

    Kind(boolean error) {
      this.error = error;
    }
  }
}
