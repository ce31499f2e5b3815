package io.nightgrid.batch.model;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The directives that take effect once repeats are resolved. A refusal of one doesn't stop the
 * others.
 */
public final class EffectiveDirectives {
  private final Map<String, List<BatchDirective>> byOption;
  private final DirectiveReport report;

  EffectiveDirectives(Map<String, List<BatchDirective>> byOption, DirectiveReport report) {
    this.byOption = byOption;
    this.report = report;
  }

  public Optional<BatchDirective> get(String option) {
    return all(option).stream().findFirst();
  }

  /** Runs an action for each directive of an option, and reports what the action refuses. */
  public void apply(String option, Consumer<BatchDirective> action) {
    all(option).forEach(directive -> report.collect(() -> action.accept(directive)));
  }

  /** Returns an option's value, or nothing if it is absent or the parser refuses it. */
  public <T> Optional<T> parse(String option, Function<BatchDirective, T> parser) {
    var values = new ArrayList<T>();
    apply(option, directive -> values.add(parser.apply(directive)));
    return values.stream().findFirst();
  }

  public void noteIfGiven(String option, String text) {
    apply(option, directive -> report.note(directive, text));
  }

  private List<BatchDirective> all(String option) {
    return byOption.getOrDefault(option, List.of());
  }
}
