package io.nightgrid.solverinput.lsdyna.control;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterTable;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Unknown;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaMppSettings;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfileParser;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCard;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the keywords that decide whether and how a run can be checkpointed. */
public final class CheckpointCardReader {
  private final DeckParameterTable parameters;
  private final DeckProblemCollector problems;
  private final LsDynaPfileParser pfileText;
  private LsDynaMppSettings mpp = LsDynaMppSettings.NONE;
  private @Nullable RunningRestartCard runningRestart;
  private boolean sawCase;

  public CheckpointCardReader(DeckParameterTable parameters, DeckProblemCollector problems) {
    this.parameters = parameters;
    this.problems = problems;
    this.pfileText = new LsDynaPfileParser(problems, /* inDeck= */ true);
  }

  public void noDump(String keyword, SourceLocation at) {
    mpp = mpp.merge(LsDynaMppSettings.DUMPS_DISABLED);
    problems.add(
        DeckProblem.Kind.DUMPS_DISABLED,
        at,
        "*%s turns restart dumps off, so the job can't be checkpointed.".formatted(keyword),
        "Remove the line, or start it with $.");
  }

  public void lstcReduce() {
    mpp = mpp.merge(LsDynaMppSettings.LSTC_REDUCE);
  }

  public void pfileLine(KeywordCard card) {
    pfileText.read(card.text(), card.at());
    mpp = mpp.merge(pfileText.settings());
  }

  public void cases(SourceLocation at) {
    if (!sawCase) {
      sawCase = true;
      problems.add(
          DeckProblem.Kind.CASES,
          at,
          "*CASE makes several runs of one deck, and a job can checkpoint only one.",
          "Submit each case as a job with a deck of its own.");
    }
  }

  public void runningRestart(KeywordCard card) {
    Long files = count(card, 1);
    var read =
        new RunningRestartCard(
            count(card, 0), files == null ? null : Long.valueOf(Math.max(files, 1)), card.at());
    if (runningRestart == null) {
      runningRestart = read;
    } else if (!Objects.equals(runningRestart.cycles(), read.cycles())
        || !Objects.equals(runningRestart.files(), read.files())) {
      problems.doubtful(
          card.at(),
          "This *DATABASE_BINARY_RUNRSF differs from the one at " + runningRestart.at() + ".",
          "Keep one of them.");
      runningRestart = new RunningRestartCard(null, null, runningRestart.at());
    }
  }

  /** Returns the settings, once the whole deck has been read. */
  public LsDynaMppSettings finish() {
    pfileText.finish();
    return mpp;
  }

  public @Nullable RunningRestartCard runningRestartCard() {
    return runningRestart;
  }

  private @Nullable Long count(KeywordCard card, int field) {
    DeckParameterValue value = parameters.field(card.field(field));
    if (value instanceof DeckParameterValue.Numeric number
        && number.amount() >= 0
        && number.amount() == Math.rint(number.amount())) {
      return (long) number.amount();
    }
    problems.doubtful(
        card.at(),
        "Field %d of *DATABASE_BINARY_RUNRSF is unknown: %s."
            .formatted(field + 1, value instanceof Unknown why ? why.reason() : "it is no count"),
        "Give the time steps between dumps, then the number of files, as whole numbers.");
    return null;
  }
}
