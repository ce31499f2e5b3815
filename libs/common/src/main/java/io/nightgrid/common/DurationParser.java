package io.nightgrid.common;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations. A caller that allows only some of the forms checks the text first. */
public final class DurationParser {
  private static final Pattern ONE_UNIT =
      Pattern.compile("(\\d{1,6}) ?(ms|s|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)");

  private DurationParser() {}

  /**
   * Reads the form that resources use, such as {@code 1h30m}, or one amount with its unit, such as
   * {@code 500ms} or {@code 2 weeks}.
   *
   * @throws java.time.format.DateTimeParseException if the text is neither
   */
  public static Duration parse(String text) {
    Matcher parts = ONE_UNIT.matcher(text);
    if (!parts.matches()) {
      return Duration.parse("PT" + text);
    }
    long amount = Long.parseLong(parts.group(1));
    String unit = parts.group(2);
    return switch (unit.charAt(0)) {
      case 's' -> Duration.ofSeconds(amount);
      case 'm' -> unit.equals("ms") ? Duration.ofMillis(amount) : Duration.ofMinutes(amount);
      case 'h' -> Duration.ofHours(amount);
      case 'd' -> Duration.ofDays(amount);
      default -> Duration.ofDays(7 * amount);
    };
  }
}
