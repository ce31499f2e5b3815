package io.nightgrid.solverinput.lsdyna.include;

import static io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits.CONTINUED_CHARS;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterTable;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Numeric;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCard;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCardReader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the names under any of the include keywords. */
final class IncludeCardReader implements KeywordCardReader {
  private static final String CONTINUED = " +";

  /** Where the time factor stands under {@code *INCLUDE_TRANSFORM}: cards after the name, field. */
  private static final int FACTORS_CARD = 3;

  private static final int TIME_FACTOR_FIELD = 1;

  private final Layout layout;
  private final DeckParameterTable parameters;
  private final DeckProblemCollector problems;
  private final Consumer<Name> action;
  private final StringBuilder name = new StringBuilder();
  private @Nullable SourceLocation start;
  private boolean nameEnded;
  private int otherCards;
  private boolean timeScaled;

  /** A whole name, and whether its keyword changes the unit of time. */
  record Name(String text, SourceLocation at, boolean timeScaled) {}

  /** Which of a keyword's cards are names. */
  enum Layout {
    EVERY_CARD,
    FIRST_CARD,
    FIRST_CARD_THEN_FACTORS,
    SECOND_CARD
  }

  IncludeCardReader(
      Layout layout,
      DeckParameterTable parameters,
      DeckProblemCollector problems,
      Consumer<Name> action) {
    this.layout = layout;
    this.parameters = parameters;
    this.problems = problems;
    this.action = action;
  }

  @Override
  public void read(KeywordCard card) {
    if (nameEnded) {
      if (layout == Layout.FIRST_CARD_THEN_FACTORS && ++otherCards == FACTORS_CARD) {
        timeScaled =
            !(parameters.field(card.field(TIME_FACTOR_FIELD)) instanceof Numeric factor
                && (factor.amount() == 0 || factor.amount() == 1));
      }
    } else if (!card.text().isBlank() && (layout != Layout.SECOND_CARD || otherCards++ > 0)) {
      append(card);
    }
  }

  @Override
  public void end() {
    if (start == null) {
      return;
    }
    if (nameEnded) {
      action.accept(new Name(name.toString(), start, timeScaled));
    } else {
      problems.malformed(
          start,
          "The name \"%s\" ends in \" +\", but no line continues it.".formatted(name),
          "Add the rest of the name, or remove the +.");
    }
  }

  private void append(KeywordCard card) {
    SourceLocation at = start == null ? card.at() : start;
    start = at;
    String part = card.text().strip();
    nameEnded = !part.endsWith(CONTINUED);
    name.append(part, 0, part.length() - (nameEnded ? 0 : CONTINUED.length()));
    DeckReaderLimits.require(
        name.length(), CONTINUED_CHARS, "characters in a name", at, "Shorten the name.");
    if (nameEnded && layout == Layout.EVERY_CARD) {
      end();
      name.setLength(0);
      start = null;
      nameEnded = false;
    }
  }
}
