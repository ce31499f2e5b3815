package io.nightgrid.batch.lsf;

import static java.util.Map.entry;

import io.nightgrid.batch.BatchDirective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The directives that hold once repeats are resolved as LSF resolves them. */
final class BsubOptions {
  private static final Set<String> FIRST_WINS = Set.of("-n", "-W", "-We", "-c", "-M");
  private static final Set<String> LAST_WINS =
      Set.of(
          "-q", "-J", "-i", "-o", "-oo", "-e", "-eo", "-cwd", "-L", "-G", "-P", "-H", "-wa", "-r",
          "-rn");
  private static final Set<String> CUMULATIVE = Set.of("-R", "-f");
  private static final Set<String> WITHOUT_VALUE = Set.of("-N", "-B", "-x", "-r", "-rn", "-H");

  private static final String NO_MAIL = "Nightgrid sends no mail.";

  /** A job does its work without these. Any option that is in no list is refused. */
  private static final Map<String, String> IGNORED =
      Map.ofEntries(
          entry("-N", NO_MAIL),
          entry("-B", NO_MAIL),
          entry("-u", NO_MAIL),
          entry("-x", "A desktop runs one job at a time, but a dedicated host may be shared."),
          entry("-wt", "A job is warned one checkpoint slot before it must leave its host."),
          entry("-sp", "Queues and fair share give the order."),
          entry("-g", "Nightgrid has no job groups."),
          entry("-Jd", "Nightgrid keeps no description."));

  private final Map<String, BatchDirective> single = new HashMap<>();
  private final List<BatchDirective> all;

  BsubOptions(List<BatchDirective> directives, List<String> warnings) {
    this.all = new ArrayList<>(directives);
    for (BatchDirective directive : directives) {
      String why = IGNORED.get(directive.option());
      if (why != null) {
        warnings.add(directive.message("Ignored. " + why));
      } else if (!CUMULATIVE.contains(directive.option())) {
        resolveRepeat(directive, warnings);
      }
    }
  }

  static boolean isKnown(String option) {
    return FIRST_WINS.contains(option)
        || LAST_WINS.contains(option)
        || CUMULATIVE.contains(option)
        || IGNORED.containsKey(option);
  }

  static boolean takesValue(BatchDirective directive) {
    if (directive.option().equals("-k")) {
      throw directive.refusal(
          "Nightgrid runs no echkpnt. If the script saves its own state, write -r and -wa SIGNAL.");
    }
    if (!isKnown(directive.option())) {
      throw directive.refusal("Nightgrid can't honour this option. Remove it.");
    }
    return !WITHOUT_VALUE.contains(directive.option());
  }

  /** Returns the directive that holds. -o stands for -oo too, as -e for -eo and -r for -rn. */
  Optional<BatchDirective> get(String option) {
    return Optional.ofNullable(single.get(option));
  }

  List<BatchDirective> getAll(String option) {
    return all.stream().filter(directive -> directive.option().equals(option)).toList();
  }

  private void resolveRepeat(BatchDirective later, List<String> warnings) {
    String key = later.option().replaceFirst("^(-[oe])o$|^(-r)n$", "$1$2");
    BatchDirective earlier = single.putIfAbsent(key, later);
    if (earlier == null) {
      return;
    }
    boolean first = FIRST_WINS.contains(key);
    BatchDirective winner = first ? earlier : later;
    BatchDirective loser = first ? later : earlier;
    single.put(key, winner);
    if (!loser.value().equals(winner.value())) {
      warnings.add(
          loser.message(
              "Ignored. As in LSF, the %s one holds, at %s."
                  .formatted(first ? "first" : "last", winner.location())));
    }
  }
}
