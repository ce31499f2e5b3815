package io.nightgrid.deck;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the cards of one keyword. */
interface CardReader {
  void read(Card card);

  /** Called once, at the next keyword or the end of the file. */
  default void end() {}

  /** Returns a reader that hands on the first card that isn't blank. */
  static CardReader first(Problems problems, Consumer<Card> action) {
    return new CardReader() {
      private @Nullable Location blank;
      private boolean done;

      @Override
      public void read(Card card) {
        if (done) {
          return;
        }
        if (card.text().isBlank()) {
          blank = card.at();
          return;
        }
        if (blank != null) {
          problems.add(
              Problem.Kind.DOUBTFUL,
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
