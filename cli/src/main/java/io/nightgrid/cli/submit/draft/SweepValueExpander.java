package io.nightgrid.cli.submit.draft;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.submit.options.OptionValidator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the --vary options into the values of each job of a sweep. */
final class SweepValueExpander {
  private SweepValueExpander() {}

  /** Returns every combination, with the last option's value changing fastest. */
  static List<Map<String, String>> expand(List<String> options) {
    List<Map<String, String>> jobs = List.of(Map.of());
    for (String option : options) {
      OptionValidator.matching(
          "--vary", option, "(?s)[A-Za-z_]\\w*=.+", "a name and its values, such as T=300,350");
      String name = option.substring(0, option.indexOf('='));
      List<String> values = valuesOf(name, option.substring(name.length() + 1));
      if (jobs.get(0).containsKey(name)) {
        throw CommandException.usage(
            "--vary names %s twice. Give all its values in one list.".formatted(name));
      }
      if ((long) jobs.size() * values.size() > DraftedJobs.MAX_JOBS) {
        throw CommandException.refused(
            "A sweep has at most %d jobs. Give --vary fewer values."
                .formatted(DraftedJobs.MAX_JOBS));
      }
      jobs =
          jobs.stream()
              .flatMap(job -> values.stream().map(value -> with(job, name, value)))
              .toList();
    }
    return jobs;
  }

  private static List<String> valuesOf(String name, String list) {
    List<String> values = Stream.of(list.split(",", -1)).map(String::strip).toList();
    if (values.contains("") || Set.copyOf(values).size() < values.size()) {
      throw CommandException.usage(
          "--vary gives %s an empty value, or one value twice. Correct the list.".formatted(name));
    }
    return values;
  }

  private static Map<String, String> with(Map<String, String> job, String name, String value) {
    var more = new LinkedHashMap<>(job);
    more.put(name, value);
    return more;
  }
}
