package io.nightgrid.solverinput.lsdyna.syntax;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the cards of one keyword. */
public interface KeywordCardReader {
  void read(KeywordCard card);

  /** Called once, at the next keyword or the end of the file. */
  default void end() {}

  /** Returns a reader that hands on the first card that isn't blank. */
  static KeywordCardReader first(DeckProblemCollector problems, Consumer<KeywordCard> action) {
    return new KeywordCardReader() {
      private @Nullable SourceLocation blank;
      private boolean done;

      @Override
      public void read(KeywordCard card) {
        if (done) {
          return;
        }
        if (card.text().isBlank()) {
          blank = card.at();
          return;
        }
        if (blank != null) {
          problems.doubtful(
              blank,
              "The solver may take this blank line for the keyword's card, and miss the real one.",
              "Remove the line, or start it with $.");
        }
        done = true;
        action.accept(card);
      }
    };
  }
}
