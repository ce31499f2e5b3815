package io.nightgrid.launcher.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Compares every output of a job with a plain run's. The files, rows, words, steps and atom IDs
 * must be the same. Other numbers are compared column by column, as a share of the column's
 * greatest magnitude in the plain run.
 */
final class LammpsComparison {
  private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?");

  /** A column that is smaller than this throughout holds rounding errors only. */
  private static final double NOISE = 1e-4;

  /** The greatest deviation in the first row of a log that differs at all. */
  double first;

  /** The greatest root mean square deviation of any column. */
  double overall;

  LammpsComparison(Path plain, List<String> outputs, Path results) throws IOException {
    assertThat(results.toFile().list((folder, name) -> !name.matches("\\..*|nightgrid.log")))
        .containsExactlyInAnyOrderElementsOf(outputs);
    for (String name : outputs) {
      String expected = Files.readString(plain.resolve(name), ISO_8859_1);
      String actual = Files.readString(results.resolve(name), ISO_8859_1);
      if (expected.contains("\0")) {
        assertThat(stepOfRestart(actual)).as(name).isEqualTo(stepOfRestart(expected));
      } else if (name.matches("log\\..*|.*\\.log")) {
        assertThat(actual).doesNotContain(".nightgrid", "ERROR");
        compare(name, rowsOfLog(expected), rowsOfLog(actual), true);
      } else {
        compare(name, rowsByAtom(expected), rowsByAtom(actual), false);
      }
    }
  }

  /** Returns the part of a restart file's header that follows its units: a tag and the step. */
  private static String stepOfRestart(String bytes) {
    return bytes.split("(lj|real|metal)\0", 2)[1].substring(0, 12);
  }

  void assertWithin(double firstTolerance, double overallTolerance) {
    assertThat(first).as("the first row that differs").isLessThanOrEqualTo(firstTolerance);
    assertThat(overall).as("the column that differs most").isLessThanOrEqualTo(overallTolerance);
  }

  private void compare(String name, List<String> expected, List<String> actual, boolean isLog) {
    assertThat(actual.stream().map(LammpsComparison::shapeOf).toList())
        .as("the rows of " + name)
        .isEqualTo(expected.stream().map(LammpsComparison::shapeOf).toList());
    Map<String, Column> columns = new HashMap<>();
    var firstDifferences = new HashMap<Column, Double>();
    for (int row = 0; row < expected.size(); row++) {
      String[] want = expected.get(row).split(" ", -1);
      String[] got = actual.get(row).split(" ", -1);
      String kind = shapeOf(expected.get(row)).replaceFirst("^\\d+", "#");
      boolean isFirst = isLog && firstDifferences.isEmpty() && !Arrays.equals(want, got);
      for (int at = 0; at < want.length; at++) {
        if (NUMBER.matcher(want[at]).matches()) {
          Column column = columns.computeIfAbsent(kind + at, key -> new Column());
          double difference = column.add(Double.parseDouble(want[at]), Double.parseDouble(got[at]));
          if (isFirst) {
            firstDifferences.put(column, difference);
          }
        }
      }
    }
    firstDifferences.forEach((column, size) -> first = Math.max(first, size / column.magnitude));
    columns.values().forEach(column -> overall = Math.max(overall, column.deviation()));
  }

  /** Returns a row with its numbers hidden, but for a whole number with which it begins. */
  private static String shapeOf(String row) {
    String[] words = row.split(" ", -1);
    for (int at = words[0].matches("\\d+") ? 1 : 0; at < words.length; at++) {
      words[at] = NUMBER.matcher(words[at]).matches() ? "#" : words[at];
    }
    return String.join(" ", words);
  }

  /** Returns the tables of a log, and what the input has printed. */
  static List<String> rowsOfLog(String log) {
    var rows = new ArrayList<String>();
    List<String> lines = tidy(log.replaceAll("-+ Step +(\\d+) -+ CPU.*", "$1"));
    int table = -1;
    for (int at = 1; at < lines.size(); at++) {
      String line = lines.get(at);
      if (line.startsWith("Per MPI rank memory")) {
        table = at + 1;
      } else if (line.startsWith("Loop time")) {
        boolean minimized =
            lines.stream().skip(at).limit(6).anyMatch("Minimization stats:"::equals);
        rows.addAll(rowsOfTable(lines.subList(table, at), minimized));
      } else if (lines.get(at - 1).startsWith("print ") && !line.startsWith("print ")) {
        rows.add(lines.get(at - 1).contains(" screen no") ? "" : line);
      }
    }
    return rows;
  }

  /** How many iterations a minimization takes hangs on the last digits, so only its end counts. */
  private static List<String> rowsOfTable(List<String> table, boolean minimized) {
    List<String> rows = table.stream().filter(row -> !row.startsWith("WARNING")).toList();
    return minimized
        ? List.of(rows.get(0), rows.get(rows.size() - 1).replaceFirst("^\\d+", "minimum"))
        : rows;
  }

  /** Returns a file's rows, with the atoms of each frame in the order of their IDs. */
  private static List<String> rowsByAtom(String text) {
    var rows = new ArrayList<>(tidy(text));
    for (int at = 0; at < rows.size(); at++) {
      if (rows.get(at).startsWith("ITEM: ATOMS id")) {
        int end = at + 1;
        while (end < rows.size() && !rows.get(end).startsWith("ITEM:")) {
          end++;
        }
        rows.subList(at + 1, end)
            .sort(Comparator.comparingLong(row -> Long.parseLong(row.split(" ", 2)[0])));
      }
    }
    return rows;
  }

  private static List<String> tidy(String text) {
    return text.lines().map(line -> line.strip().replaceAll("\\s+", " ")).toList();
  }

  private static final class Column {
    private double magnitude = NOISE;
    private double squares;
    private int count;

    double add(double expected, double actual) {
      magnitude = Math.max(magnitude, Math.abs(expected));
      squares += (expected - actual) * (expected - actual);
      count++;
      return Math.abs(expected - actual);
    }

    double deviation() {
      return Math.sqrt(squares / count) / magnitude;
    }
  }
}
