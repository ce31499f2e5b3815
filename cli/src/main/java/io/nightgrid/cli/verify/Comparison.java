package io.nightgrid.cli.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares the results of the job that ran straight through with those of the one that didn't. */
final class Comparison {
  private static final String STEP = "compare";
  private static final Pattern PLOT = Pattern.compile("(.*\\.)?d3plot\\d*");
  private static final Pattern LOG = Pattern.compile("(.*\\.)?mes0000");
  private static final Pattern CLOSING = Pattern.compile("\\s*Problem (time|cycle) *=.*");

  private Comparison() {}

  /** Compares the named files, or else the last plot file, and the closing time and cycle. */
  static Findings.Check of(Path straight, Path resumed, List<String> named) {
    try {
      List<String> ownEnd = closing(straight);
      List<String> otherEnd = closing(resumed);
      if (!ownEnd.equals(otherEnd)) {
        return differ("The runs end with %s and %s".formatted(ownEnd, otherEnd));
      }
      if (named.isEmpty()) {
        Optional<Path> own = last(straight, PLOT);
        Optional<Path> other = last(resumed, PLOT);
        return own.isPresent() && other.isPresent()
            ? compare(List.of(own.get()), List.of(other.get()))
            : new Findings.Check(
                STEP, false, "A run wrote no d3plot file. Name an output with --compare.");
      }
      return compare(
          named.stream().map(straight::resolve).toList(),
          named.stream().map(resumed::resolve).toList());
    } catch (IOException | UncheckedIOException e) {
      return new Findings.Check(
          STEP,
          false,
          "The results can't be read (%s). Run this where the deck's folder is mounted, and check --compare."
              .formatted(e.getMessage()));
    }
  }

  private static Findings.Check compare(List<Path> own, List<Path> other) throws IOException {
    for (int i = 0; i < own.size(); i++) {
      long at = Files.mismatch(own.get(i), other.get(i));
      if (at >= 0) {
        return differ("%s and %s differ from byte %d".formatted(own.get(i), other.get(i), at));
      }
    }
    String names = own.stream().map(file -> "" + file.getFileName()).collect(joining(", "));
    return new Findings.Check(STEP, true, "Both runs wrote the same %s.".formatted(names));
  }

  private static Findings.Check differ(String how) {
    return new Findings.Check(
        STEP,
        false,
        how
            + ". Check spec.lsDyna.lstcReduce, and spec.pinMachineType if the hosts were of"
            + " different types. If the files differ only in a date, choose others with --compare.");
  }

  private static List<String> closing(Path results) throws IOException {
    Optional<Path> log = last(results, LOG);
    if (log.isEmpty()) {
      return List.of();
    }
    try (Stream<String> lines = Files.lines(log.get(), ISO_8859_1)) {
      return lines
          .filter(CLOSING.asMatchPredicate())
          .map(line -> line.strip().replaceAll("\\s+", " "))
          .distinct()
          .toList();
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
