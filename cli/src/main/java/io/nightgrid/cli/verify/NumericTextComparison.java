package io.nightgrid.cli.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two text files, row by row: their words must be equal, and their numbers are measured. */
final class NumericTextComparison {
  private static final String NUMBER = "[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?";
  private static final Predicate<String> IS_NUMBER = Pattern.compile(NUMBER).asMatchPredicate();
  private static final Pattern WORD = Pattern.compile("[^\\s,;()=]++");
  private static final Predicate<String> IS_COMMENT =
      Pattern.compile("^\\s*+(#|@|//|$)").asPredicate();
  private static final int OPENING_BYTES = 8192;

  private long count;
  private double largestValue;
  private double largestDifference;
  private @Nullable String mismatch;

  private NumericTextComparison() {}

  static boolean isText(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(OPENING_BYTES), ISO_8859_1).indexOf(0) < 0;
    }
  }

  /**
   * Compares all but comments, which hold dates.
   *
   * @param tables to compare only a log's rows of numbers, in which the steps must be equal
   */
  static NumericTextComparison of(Path own, Path other, boolean tables) throws IOException {
    var result = new NumericTextComparison();
    try (Stream<List<String>> ownRows = rows(own, tables);
        Stream<List<String>> otherRows = rows(other, tables)) {
      Iterator<List<String>> straight = ownRows.iterator();
      Iterator<List<String>> resumed = otherRows.iterator();
      while (result.mismatch == null && straight.hasNext() && resumed.hasNext()) {
        result.add(straight.next(), resumed.next(), tables);
      }
      if (result.mismatch == null && straight.hasNext() != resumed.hasNext()) {
        result.mismatch =
            "has %s rows in the resumed run".formatted(straight.hasNext() ? "fewer" : "more");
      }
    }
    return result;
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  private static Stream<List<String>> rows(Path file, boolean tables) throws IOException {
    return Files.lines(file, ISO_8859_1)
        .filter(IS_COMMENT.negate())
        .map(line -> WORD.matcher(line).results().map(MatchResult::group).toList())
        .filter(words -> !tables || (words.size() > 1 && words.stream().allMatch(IS_NUMBER)));
  }

  private void add(List<String> own, List<String> other, boolean tables) {
    count++;
    boolean alike = own.size() == other.size() && (!tables || own.get(0).equals(other.get(0)));
    for (int i = 0; alike && i < own.size(); i++) {
      alike = measure(own.get(i), other.get(i));
    }
    if (!alike) {
      mismatch = "differs in its row " + count;
    }
  }

  private boolean measure(String own, String other) {
    if (!IS_NUMBER.test(own) || !IS_NUMBER.test(other)) {
      return own.equals(other);
    }
    double value = Double.parseDouble(own);
    largestDifference = Math.max(largestDifference, Math.abs(value - Double.parseDouble(other)));
    // Steps, counts and ids are whole, and would make every difference look small.
    if (value != Math.rint(value)) {
      largestValue = Math.max(largestValue, Math.abs(value));
    }
    return true;
  }

  long count() {
    return count;
  }

  /** Returns the largest difference, as a share of the file's largest value. */
  double difference() {
    return largestValue == 0 ? largestDifference : largestDifference / largestValue;
  }

  /** Returns how the rows differ in more than their numbers, or null. */
  @Nullable String mismatch() {
    return mismatch;
  }
}
