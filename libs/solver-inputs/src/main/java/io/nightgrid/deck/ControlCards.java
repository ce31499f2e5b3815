package io.nightgrid.deck;

import io.nightgrid.deck.parameter.Parameters;
import io.nightgrid.deck.parameter.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the keywords that decide whether and how a run can be checkpointed. */
final class ControlCards {
  private final Parameters parameters;
  private final Problems problems;
  private final PfileParser pfileText;
  private MppSettings mpp = MppSettings.NONE;
  private @Nullable RunningRestart runningRestart;
  private @Nullable Location casesAt;

  ControlCards(Parameters parameters, Problems problems) {
    this.parameters = parameters;
    this.problems = problems;
    this.pfileText = PfileParser.ofDeck(problems);
  }

  void noDump(String keyword, Location at) {
    mpp = mpp.and(new MppSettings(at, false, null, null));
    problems.add(
        Problem.Kind.DUMPS_DISABLED,
        at,
        "*%s turns restart dumps off, so the job can't be checkpointed.".formatted(keyword),
        "Remove the line, or start it with $.");
  }

  void lstcReduce() {
    mpp = mpp.and(new MppSettings(null, true, null, null));
  }

  void pfileLine(Card card) {
    pfileText.read(card.text(), card.at());
    mpp = mpp.and(pfileText.settings());
  }

  void cases(Location at) {
    if (casesAt == null) {
      casesAt = at;
      problems.add(
          Problem.Kind.CASES,
          at,
          "*CASE makes several runs of one deck, and a job can checkpoint only one.",
          "Submit each case as a job with a deck of its own.");
    }
  }

  void runningRestart(Card card) {
    Long files = count(card, 1);
    var read =
        new RunningRestart(
            count(card, 0), files == null ? null : Long.valueOf(Math.max(files, 1)), card.at());
    if (runningRestart == null) {
      runningRestart = read;
    } else if (!Objects.equals(runningRestart.cycles(), read.cycles())
        || !Objects.equals(runningRestart.files(), read.files())) {
      problems.add(
          Problem.Kind.DOUBTFUL,
          card.at(),
          "This *DATABASE_BINARY_RUNRSF differs from the one at " + runningRestart.at() + ".",
          "Keep one of them.");
      runningRestart = new RunningRestart(null, null, runningRestart.at());
    }
  }

  /** Returns the settings, once the whole deck has been read. */
  MppSettings finish() {
    pfileText.finish();
    return mpp;
  }

  @Nullable RunningRestart runningRestartCard() {
    return runningRestart;
  }

  @Nullable Location casesAt() {
    return casesAt;
  }

  private @Nullable Long count(Card card, int field) {
    Value value = parameters.field(card.field(field));
    if (value instanceof Value.Numeric number
        && number.amount() >= 0
        && number.amount() == Math.rint(number.amount())) {
      return (long) number.amount();
    }
    problems.add(
        Problem.Kind.DOUBTFUL,
        card.at(),
        "Field %d of *DATABASE_BINARY_RUNRSF is unknown: %s."
            .formatted(
                field + 1, value instanceof Value.Unknown why ? why.reason() : "it is no count"),
        "Give the time steps between dumps, then the number of files, as whole numbers.");
    return null;
  }
}
