package io.nightgrid.solverinput.lsdyna.control;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterTable;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Numeric;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Unknown;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCard;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds out when a run ends. */
public final class TerminationCardReader {
  private static final List<String> FIELDS =
      List.of("ENDTIM", "ENDCYC", "DTMIN", "ENDENG", "ENDMAS");

  /** Pre-processors write this percentage of added mass to mean no limit. */
  private static final double NO_MASS_LIMIT = 1e8;

  private static final int MAX_CRITERIA = 32;

  /** Digits on both sides of the card's only comma: "0,12", or "1,5E-2" before further fields. */
  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("\\s*(?<whole>\\d+),(?<fraction>\\d+)(?<rest>[^,$]*)(?:\\$.*)?");

  private final DeckParameterTable parameters;
  private final DeckProblemCollector problems;
  private final Set<String> criteria = new LinkedHashSet<>();
  private @Nullable EndTime endTime;

  /**
   * The end time as it stood when its card was read.
   *
   * @param field to evaluate again once all parameters are known; null if that would not help
   */
  private record EndTime(DeckParameterValue value, @Nullable String field, SourceLocation at) {}

  public TerminationCardReader(DeckParameterTable parameters, DeckProblemCollector problems) {
    this.parameters = parameters;
    this.problems = problems;
  }

  public void readControlCard(KeywordCard card, boolean timeScaled) {
    if (refusesDecimalComma(card)) {
      endTime = new EndTime(new Unknown("it has a decimal comma"), null, card.at());
      return;
    }
    for (int i = 1; i < FIELDS.size(); i++) {
      boolean unset =
          parameters.field(card.field(i)) instanceof Numeric limit
              && (limit.amount() == 0
                  || (FIELDS.get(i).equals("ENDMAS") && limit.amount() >= NO_MASS_LIMIT));
      if (!unset) {
        addCriterion(FIELDS.get(i));
      }
    }
    EndTime read = endTime(card, timeScaled);
    if (endTime == null) {
      endTime = read;
    } else if (!endTime.value().equals(read.value())) {
      var conflict = new Unknown("another *CONTROL_TERMINATION gives a different one");
      endTime = new EndTime(conflict, null, card.at());
    }
  }

  /** Reports what may be a decimal comma, and returns whether it can be nothing else. */
  private boolean refusesDecimalComma(KeywordCard card) {
    Matcher number = DECIMAL_COMMA.matcher(card.text());
    if (!number.matches() || number.group("fraction").matches("0+")) {
      return false;
    }
    String whole = number.group("whole");
    String fraction = number.group("fraction");
    boolean certain = whole.matches("0+") || !number.group("rest").isBlank();
    problems.add(
        certain ? DeckProblem.Kind.MALFORMED : DeckProblem.Kind.DOUBTFUL,
        card.at(),
        "A comma separates fields, so %s,%s is the end time %s and the last cycle %s."
            .formatted(whole, fraction, whole, fraction),
        "Write %s.%s for a time, or %s.0,%s for both.".formatted(whole, fraction, whole, fraction));
    return certain;
  }

  public void addCriterion(String name) {
    if (criteria.size() < MAX_CRITERIA) {
      criteria.add(name);
    }
  }

  /** Returns the result, with a warning if the time is unknown. */
  public DeckTerminationCriteria finish(SourceLocation main, boolean complete) {
    if (endTime == null) {
      problems.add(
          DeckProblem.Kind.UNKNOWN_TERMINATION,
          main,
          "No *CONTROL_TERMINATION card was found%s, so the job can't show its percent done."
              .formatted(complete ? "" : " in what could be read"),
          complete ? "Add one, or check that this is the main file." : "It may be in the rest.");
      return new DeckTerminationCriteria(null, List.copyOf(criteria));
    }
    // A parameter may be defined further down than its use.
    DeckParameterValue value = endTime.value();
    if (value instanceof Unknown unknown && unknown.isUndefined() && endTime.field() != null) {
      value = parameters.field(endTime.field());
    }
    if (value instanceof Numeric time && time.amount() >= 0) {
      return new DeckTerminationCriteria(Math.abs(time.amount()), List.copyOf(criteria));
    }
    problems.add(
        DeckProblem.Kind.UNKNOWN_TERMINATION,
        endTime.at(),
        "The termination time is unknown, so the job can't show its percent done: %s."
            .formatted(value instanceof Unknown why ? why.reason() : "it is negative"),
        "Give it once, in the card's first field, as a number or a simple parameter.");
    return new DeckTerminationCriteria(null, List.copyOf(criteria));
  }

  private EndTime endTime(KeywordCard card, boolean timeScaled) {
    String field = card.field(0);
    if (timeScaled) {
      var scaled = new Unknown("an *INCLUDE_TRANSFORM changes this file's unit of time");
      return new EndTime(scaled, null, card.at());
    }
    if (field.isEmpty()) {
      return new EndTime(new Unknown("its field is blank"), null, card.at());
    }
    DeckParameterValue value = parameters.field(field);
    var time = value instanceof Numeric number ? new Numeric(number.amount(), false) : value;
    return new EndTime(time, field, card.at());
  }
}
