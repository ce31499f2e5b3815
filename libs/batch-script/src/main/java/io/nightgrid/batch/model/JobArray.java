package io.nightgrid.batch.model;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The elements of a job array.
 *
 * @param indices ascending, and never empty
 * @param maxRunning how many may run at once; null for any number
 */
public record JobArray(List<Integer> indices, @Nullable Integer maxRunning) {
  public static final int MAX_ELEMENTS = 10_000;

  private static final int MAX_RUNNING = 1_000_000;
  private static final Pattern RANGE =
      Pattern.compile("(\\d{1,7})(?:-(\\d{1,7})(?::(\\d{1,7}))?)?");

  public JobArray {
    indices = List.copyOf(indices);
  }

  /** Parses the notation that LSF and Slurm share, such as {@code 1-50:2,70%10}. */
  public static JobArray parse(String text) {
    String[] parts = text.split("%", 2);
    var indices = new BitSet();
    int count = 0;
    for (String item : parts[0].replaceFirst("^\\[(.*)]$", "$1").split(",", -1)) {
      count += addRange(item.strip(), indices, MAX_ELEMENTS - count);
    }
    return new JobArray(
        indices.stream().boxed().toList(), parts.length == 1 ? null : limit(parts[1]));
  }

  public int first() {
    return indices.get(0);
  }

  public int last() {
    return indices.get(indices.size() - 1);
  }

  /** Returns the distance between the first two indices. */
  public int step() {
    return indices.size() == 1 ? 1 : indices.get(1) - first();
  }

  /** Returns how many indices the range has. */
  private static int addRange(String item, BitSet indices, int room) {
    Matcher range = RANGE.matcher(item);
    if (!range.matches()) {
      throw invalidRange(item);
    }
    int first = Integer.parseInt(range.group(1));
    int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
    int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
    if (last < first || step == 0) {
      throw invalidRange(item);
    }
    int count = (last - first) / step + 1;
    if (count > room) {
      throw new BatchScriptException(
          "An array has %d elements at most. Split it.".formatted(MAX_ELEMENTS));
    }
    for (int index = first; index <= last; index += step) {
      indices.set(index);
    }
    return count;
  }

  private static @Nullable Integer limit(String text) {
    if (!text.strip().matches("\\d{1,9}")) {
      throw new BatchScriptException("The limit of running elements is no number. Correct it.");
    }
    int limit = Integer.parseInt(text.strip());
    return limit == 0 ? null : Math.min(limit, MAX_RUNNING);
  }

  private static BatchScriptException invalidRange(String item) {
    return new BatchScriptException(
        UntrustedText.quote(item)
            + " is no range of indices. Write one such as 7, 1-50 or 1-50:2.");
  }
}
