package io.nightgrid.solverinput.lsdyna.parameter;

/** What a field, parameter or expression stands for. */
public sealed interface DeckParameterValue {
  /**
   * A finite number.
   *
   * @param integer whether its type is integer, which matters in a division
   */
  record Numeric(double amount, boolean integer) implements DeckParameterValue {}

  /** The value of a character parameter. */
  record Text(String text) implements DeckParameterValue {}

  /**
   * Something that only the solver can tell.
   *
   * @param reason a clause such as "the parameter tend is not defined"
   * @param isUndefined whether all that is lacking is a definition, which may yet come
   */
  record Unknown(String reason, boolean isUndefined) implements DeckParameterValue {
    private static final int MAX_REASON_CHARS = 160;

    public Unknown {
      // Reasons quote the deck, and one may be kept for every parameter.
      if (reason.length() > MAX_REASON_CHARS) {
        reason = reason.substring(0, MAX_REASON_CHARS) + "...";
      }
    }

    public Unknown(String reason) {
      this(reason, false);
    }
  }
}
