package io.nightgrid.batch.lsf;

import io.nightgrid.api.v1alpha1.Dependency.Outcome;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.model.CommonMessages;
import io.nightgrid.batch.model.ScriptDependency;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the value of {@code -w}. */
record LsfDependencyParser(BatchDirective directive, DirectiveReport report) {
  private static final Map<String, Outcome> OUTCOMES =
      Map.of(
          "done", Outcome.SUCCESS,
          "post_done", Outcome.SUCCESS,
          "exit", Outcome.FAILURE,
          "ended", Outcome.ANY);

  /** With && as the only operator, brackets round conditions mean nothing. */
  private static final Pattern CONDITION =
      Pattern.compile("[\\s(]*+(?:(\\w++)\\s*+\\()?([^()|!,&]++)[\\s)]*+");

  private static final Pattern JOB =
      Pattern.compile("([\"']?)([^\"'*\\[\\]]++)(?:\\[(\\*|\\d{1,7})])?\\1");

  List<ScriptDependency> parse() {
    return Arrays.stream(directive.value().split("&&", -1)).map(this::condition).toList();
  }

  private ScriptDependency condition(String text) {
    Matcher condition = CONDITION.matcher(text);
    Outcome outcome = null;
    if (condition.matches()) {
      String state = condition.group(1);
      outcome = OUTCOMES.get(state == null ? "done" : state.toLowerCase(Locale.ROOT));
    }
    if (outcome == null) {
      throw directive.refusal(
          "Nightgrid can't honour %s. Use done(JOB), exit(JOB) and ended(JOB), joined by &&."
              .formatted(UntrustedText.quote(text.strip())));
    }
    Matcher job = JOB.matcher(condition.group(2).strip());
    if (!job.matches()) {
      throw directive.refusal("Name each job or array in full, or one element as NAME[3].");
    }
    String index = job.group(3);
    if ("*".equals(index)) {
      report.note(directive, CommonMessages.WAITS_FOR_WHOLE_ARRAY);
      index = null;
    }
    return new ScriptDependency(
        job.group(2), index == null ? null : Integer.valueOf(index), outcome);
  }
}
