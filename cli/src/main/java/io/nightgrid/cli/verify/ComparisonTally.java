package io.nightgrid.cli.verify;

import static io.nightgrid.common.NameLists.abridge;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What was compared and how, file by file, so that the report gives its evidence. */
final class ComparisonTally {
  static final String STEP = "compare";
  static final String SAME_BYTES = "The same bytes";
  private static final int MAX_NAMES_SHOWN = 6;

  private final Map<String, List<String>> groups = new LinkedHashMap<>();
  private final List<String> failures = new ArrayList<>();
  private boolean comparedAny;
  private double largest;
  private String largestIn = "";

  void pass(String how, String name) {
    comparedAny = true;
    skip(how, name);
  }

  void passRows(String name, double difference) {
    pass(difference == 0 ? "The same rows and numbers" : "The same rows", name);
    if (difference > largest) {
      largest = difference;
      largestIn = name;
    }
  }

  void skip(String why, String name) {
    groups.computeIfAbsent(why, key -> new ArrayList<>()).add(name);
  }

  void fail(String how) {
    failures.add(how);
  }

  void compareBytes(String name, Path own, Path other) throws IOException {
    long at = Files.mismatch(own, other);
    if (at < 0) {
      pass(SAME_BYTES, name);
    } else {
      fail("%s and %s differ from byte %d".formatted(own, other, at));
    }
  }

  VerificationReport.Check toCheck(String advice) {
    var lines = new ArrayList<String>();
    failures.stream().limit(MAX_NAMES_SHOWN).forEach(failure -> lines.add(failure + "."));
    if (failures.size() > MAX_NAMES_SHOWN) {
      lines.add("%d more files differ.".formatted(failures.size() - MAX_NAMES_SHOWN));
    }
    groups.forEach((how, names) -> lines.add(how + ": " + abridge(names, MAX_NAMES_SHOWN) + "."));
    if (largest > 0) {
      String share = String.format(Locale.ROOT, "%.1e", largest);
      lines.add(
          "Numbers differ most in %s, by %s of its largest value.".formatted(largestIn, share));
    }
    if (!failures.isEmpty()) {
      lines.add(advice + " If files differ only in a date, choose others with --compare.");
    } else if (!comparedAny) {
      lines.add("The runs wrote nothing that can be compared. Name an output with --compare.");
    }
    return new VerificationReport.Check(
        STEP, failures.isEmpty() && comparedAny, String.join("\n", lines));
  }
}
