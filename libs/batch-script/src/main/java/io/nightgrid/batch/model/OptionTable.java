package io.nightgrid.batch.model;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Every option of one batch system, and what becomes of it. Options are given as a list such as
 * {@code "-H -n=|--ntasks="}: blanks separate the options, bars separate the spellings of one, and
 * an equals sign marks a spelling that needs a value. The first spelling is the one that a reader
 * asks for.
 */
public final class OptionTable {
  private enum Treatment {
    FIRST_WINS,
    LAST_WINS,
    REPEATABLE,
    IGNORED,
    REFUSED
  }

  private record Option(String key, boolean needsValue, Treatment treatment, String reason) {}

  private final String system;
  private final Map<String, Option> bySpelling = new TreeMap<>();

  public OptionTable(String system) {
    this.system = system;
  }

  public OptionTable firstWins(String options) {
    return add(options, Treatment.FIRST_WINS, "");
  }

  public OptionTable lastWins(String options) {
    return add(options, Treatment.LAST_WINS, "");
  }

  public OptionTable repeatable(String options) {
    return add(options, Treatment.REPEATABLE, "");
  }

  /** Adds options without which a job gives the same result. */
  public OptionTable ignored(String options, String reason) {
    return add(options, Treatment.IGNORED, reason);
  }

  public OptionTable refused(String options, String causeAndRemedy) {
    return add(options, Treatment.REFUSED, causeAndRemedy);
  }

  public Set<String> spellings() {
    return bySpelling.keySet();
  }

  public boolean needsValue(String spelling) {
    Option option = bySpelling.get(spelling);
    return option != null && option.needsValue();
  }

  /**
   * Reports what is ignored, refused or overridden, and returns the directives that take effect.
   */
  public EffectiveDirectives resolve(List<BatchDirective> directives, DirectiveReport report) {
    var effective = new HashMap<String, List<BatchDirective>>();
    for (BatchDirective directive : directives) {
      Option option = bySpelling.get(directive.option());
      if (option == null) {
        report.refuse(directive.message(system + " has no such option. Correct or remove it."));
      } else if (option.treatment() == Treatment.REFUSED) {
        report.refuse(directive.message(option.reason()));
      } else if (option.treatment() == Treatment.IGNORED) {
        report.note(directive, "Ignored. " + option.reason());
      } else if (option.needsValue() && directive.value().isBlank()) {
        report.refuse(directive.message("It has no value. Add one."));
      } else {
        List<BatchDirective> found =
            effective.computeIfAbsent(option.key(), key -> new ArrayList<>());
        found.add(directive);
        dropRepeat(found, option.treatment(), report);
      }
    }
    return new EffectiveDirectives(effective, report);
  }

  private void dropRepeat(List<BatchDirective> found, Treatment treatment, DirectiveReport report) {
    if (treatment == Treatment.REPEATABLE || found.size() == 1) {
      return;
    }
    boolean first = treatment == Treatment.FIRST_WINS;
    BatchDirective loser = found.remove(first ? 1 : 0);
    BatchDirective winner = found.get(0);
    if (!loser.value().equals(winner.value())) {
      report.note(
          loser,
          "Ignored. As in %s, the %s one holds, at %s."
              .formatted(system, first ? "first" : "last", winner.location()));
    }
  }

  private OptionTable add(String options, Treatment treatment, String reason) {
    for (String option : options.split(" ", -1)) {
      String[] spellings = option.split("\\|", -1);
      String key = spellings[0].replace("=", "");
      for (String spelling : spellings) {
        bySpelling.put(
            spelling.replace("=", ""), new Option(key, spelling.endsWith("="), treatment, reason));
      }
    }
    return this;
  }
}
