package io.nightgrid.cli.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares two runs of LS-DYNA. A stop adds states to its files, so most differ in their bytes. */
record LsDynaResultsComparison(Path straight, Path resumed, ComparisonTally tally) {
  private static final Pattern PLOT = Pattern.compile("(.*\\.)?d3plot\\d*");
  private static final Pattern LOG = Pattern.compile("(.*\\.)?mes0000");
  private static final Pattern GLSTAT = Pattern.compile("(.*\\.)?glstat");
  private static final Pattern CLOSING =
      Pattern.compile("\\s*Problem (?:time|cycle) *= *(\\S+)\\s*");
  private static final Pattern TIME =
      Pattern.compile("\\s*time\\.+ *(\\d+\\.\\d+(?:E[-+]\\d+)?)\\s*");

  /** Compares the closing figures and the time history, and the last plot file if it is wanted. */
  void compare(boolean lastPlot) throws IOException {
    List<String> ownEnd = values(straight, LOG, CLOSING);
    List<String> otherEnd = values(resumed, LOG, CLOSING);
    if (!ownEnd.equals(otherEnd)) {
      tally.fail("The runs end with the time and cycle %s and %s".formatted(ownEnd, otherEnd));
    } else if (!ownEnd.isEmpty()) {
      tally.skip("The same closing time and cycle", String.join(" and ", ownEnd));
    }
    compareHistory();
    Optional<Path> own = last(straight, PLOT);
    Optional<Path> other = last(resumed, PLOT);
    if (lastPlot && own.isPresent() && other.isPresent()) {
      tally.compareBytes(String.valueOf(own.get().getFileName()), own.get(), other.get());
    } else if (lastPlot) {
      tally.fail("A run wrote no d3plot file");
    }
  }

  private void compareHistory() throws IOException {
    List<String> own = values(straight, GLSTAT, TIME);
    List<String> other = values(resumed, GLSTAT, TIME);
    List<Double> times = other.stream().map(Double::valueOf).toList();
    if (!times.equals(times.stream().sorted().toList())) {
      tally.fail("The resumed run's glstat holds a stretch twice");
    } else if (!Set.copyOf(other).containsAll(own)) {
      tally.fail("The resumed run's glstat lacks some times");
    } else if (!own.isEmpty()) {
      tally.skip("Every time, in order", "glstat");
    }
  }

  /** Returns what the matching lines of a file give, or nothing if there is no such file. */
  private static List<String> values(Path results, Pattern name, Pattern line) throws IOException {
    Optional<Path> file = last(results, name);
    if (file.isEmpty()) {
      return List.of();
    }
    try (Stream<String> lines = Files.lines(file.get(), ISO_8859_1)) {
      Stream<Matcher> matches = lines.map(line::matcher).filter(Matcher::matches);
      return matches.map(found -> found.group(1)).toList();
    }
  }

  /** Of a numbered family, the last has the longest name, and then the highest. */
  private static Optional<Path> last(Path folder, Pattern family) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> String.valueOf(file.getFileName()))
          .filter(family.asMatchPredicate())
          .max(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
          .map(folder::resolve);
    }
  }
}
