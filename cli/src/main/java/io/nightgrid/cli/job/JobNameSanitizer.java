package io.nightgrid.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.CRC32;

/** Turns what people call a job into what Kubernetes allows, in the same way for every verb. */
public final class JobNameSanitizer {
  /** The longest value of a label, so that a name can be one. */
  private static final int MAX_LENGTH = 63;

  private JobNameSanitizer() {}

  /** Returns the name of the job that an argument means. It may be as {@code -o name} prints it. */
  public static String fromArgument(String argument) {
    String name = argument.replaceFirst("^(dynajobs?(\\.nightgrid\\.io)?|dj)/", "");
    boolean legal = name.length() <= 253 && name.matches("[a-z0-9]+((-+|\\.)[a-z0-9]+)*");
    return legal ? name : sanitize(name);
  }

  /**
   * Returns a legal name: "Tür_Links" gives "tur-links". Text that loses letters, or is cut short,
   * gets a checksum, so that different texts keep different names.
   */
  public static String sanitize(String text) {
    String plain =
        Normalizer.normalize(text, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replace("ß", "ss")
            .replace("+", "-plus-");
    String name =
        trim(plain.replaceAll("[^-.a-z0-9]+", "-").replaceAll("[-.]+\\.[-.]*|\\.[-.]+", "-"));
    boolean lostLetters = plain.codePoints().anyMatch(c -> c > 127 && Character.isLetter(c));
    if (!name.isEmpty() && name.length() <= MAX_LENGTH && !lostLetters) {
      return name;
    }
    var sum = new CRC32();
    sum.update(plain.getBytes(UTF_8));
    String suffix = "-" + HexFormat.of().toHexDigits((int) sum.getValue());
    String start = trim(name.substring(0, Math.min(name.length(), MAX_LENGTH - suffix.length())));
    return (start.isEmpty() ? "job" : start) + suffix;
  }

  private static String trim(String name) {
    return name.replaceAll("^[-.]+|[-.]+$", "");
  }
}
