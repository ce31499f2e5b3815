package io.nightgrid.batch.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The notation into which the readers translate their patterns of file names. An expanded path
 * keeps only {@link #JOB_ID}, which the launcher fills in.
 */
public final class PathPattern {
  public static final String JOB_ID = "%J";

  /** The array's name, or the job's id outside an array. */
  public static final String ARRAY_ID = "%A";

  private static final Pattern FIELD = Pattern.compile("%(?:%|A|(\\d++)I)");

  private PathPattern() {}

  /** Returns the field for an element's index, padded with zeros to a width. */
  public static String index(int width) {
    return "%" + width + "I";
  }

  /** Returns the pattern that stands for this very text. */
  public static String literal(String text) {
    return text.replace("%", "%%");
  }

  static String expand(String pattern, String arrayId, long index) {
    return FIELD
        .matcher(pattern)
        .replaceAll(
            field -> {
              if (field.group(1) == null) {
                return field.group().equals(ARRAY_ID) ? Matcher.quoteReplacement(arrayId) : "%";
              }
              String digits = Long.toString(index);
              int width = Integer.parseInt(field.group(1));
              return "0".repeat(Math.max(0, width - digits.length())) + digits;
            });
  }
}
