package io.nightgrid.storage.logs;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where one segment of the solver's output is in a job's store. A segment holds whole lines and
 * only ever grows, and it is final once the attempt has a later one. The segments are plain text,
 * so the version of the format is in their key.
 */
public record LogSegmentKey(int attempt, int segment) implements Comparable<LogSegmentKey> {
  public static final String PREFIX = "logs/v1/";
  private static final Pattern FORM =
      Pattern.compile(PREFIX + "attempt-(\\d{1,9})/(\\d{6,9})\\.log");

  public static Optional<LogSegmentKey> parse(String key) {
    Matcher parts = FORM.matcher(key);
    return parts.matches()
        ? Optional.of(
            new LogSegmentKey(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  /** Says whether no segment of this one's attempt is missing between the other and this one. */
  public boolean follows(LogSegmentKey earlier) {
    return segment == (attempt == earlier.attempt ? earlier.segment + 1 : 0);
  }

  public String key() {
    return String.format(Locale.ROOT, PREFIX + "attempt-%d/%06d.log", attempt, segment);
  }

  @Override
  public int compareTo(LogSegmentKey other) {
    return Comparator.comparingInt(LogSegmentKey::attempt)
        .thenComparingInt(LogSegmentKey::segment)
        .compare(this, other);
  }
}
