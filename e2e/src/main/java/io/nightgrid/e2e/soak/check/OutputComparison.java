package io.nightgrid.e2e.soak.check;

import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * Says whether an output is a plain run's. Data files must have the same bytes. Logs also hold
 * timings and a line for each resume, so only their figures count.
 */
final class OutputComparison {
  /**
   * As a share of a column's largest value. At a checkpoint LAMMPS finds the neighbors anew, where
   * a plain run may keep a stale list.
   */
  private static final double LAMMPS_TOLERANCE = 2e-3;

  private OutputComparison() {}

  static boolean match(Path result, Path plain) {
    String name = String.valueOf(plain.getFileName());
    if (name.equals("log.lammps")) {
      return areClose(lammpsRows(result), lammpsRows(plain));
    } else if (name.equals("md.log")) {
      return gromacsSteps(result).equals(gromacsSteps(plain));
    } else if (name.matches("mes\\d+")) {
      return lsDynaEnding(result).equals(lsDynaEnding(plain));
    }
    return haveSameBytes(result, plain);
  }

  static boolean haveSameBytes(Path one, Path other) {
    return Uncheck.get(() -> Files.mismatch(one, other)) < 0;
  }

  private static List<double[]> lammpsRows(Path log) {
    return UncheckedFiles.read(log)
        .lines()
        .map(String::strip)
        .filter(line -> line.matches("\\d+( +[-+.e\\d]+){3,}"))
        .map(line -> Stream.of(line.split(" +")).mapToDouble(Double::parseDouble).toArray())
        .toList();
  }

  /** The first column is the step, which must be the same. */
  private static boolean areClose(List<double[]> rows, List<double[]> plain) {
    if (rows.size() != plain.size()) {
      return false;
    }
    for (int column = 0; column < plain.get(0).length; column++) {
      int at = column;
      double largest = plain.stream().mapToDouble(row -> Math.abs(row[at])).max().orElseThrow();
      double allowed = column == 0 ? 0 : largest * LAMMPS_TOLERANCE;
      if (IntStream.range(0, rows.size())
          .anyMatch(row -> Math.abs(rows.get(row)[at] - plain.get(row)[at]) > allowed)) {
        return false;
      }
    }
    return true;
  }

  /** Returns each hundredth step once. mdrun logs a step again wherever it stops or resumes. */
  private static List<String> gromacsSteps(Path log) {
    return Pattern.compile("(?m)^ +Step +Time\\n +(0|\\d+00) ")
        .matcher(UncheckedFiles.read(log))
        .results()
        .map(step -> step.group(1))
        .distinct()
        .toList();
  }

  private static String lsDynaEnding(Path log) {
    String text = UncheckedFiles.read(log);
    return text.substring(Math.max(0, text.lastIndexOf(" Problem time")));
  }
}
