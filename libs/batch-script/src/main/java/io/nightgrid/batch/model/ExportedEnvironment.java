package io.nightgrid.batch.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.UntrustedText;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which of the submitter's variables a job gets.
 *
 * @param all whether it gets those that are not named
 * @param names the exceptions: left out if {@code all} is true, and passed on otherwise
 * @param values set over the submitter's
 * @param expandsValues whether {@code $NAME} in a value stands for the submitter's variable
 */
public record ExportedEnvironment(
    boolean all, Set<String> names, Map<String, String> values, boolean expandsValues) {
  public static final ExportedEnvironment ALL =
      new ExportedEnvironment(true, Set.of(), Map.of(), false);

  /** Both batch systems set these for every job. */
  private static final Set<String> IDENTITY = Set.of("HOME", "USER", "LOGNAME");

  private static final Pattern ITEM = Pattern.compile("(?:[^,'\"]++|'[^']*+'|\"[^\"]*+\"|['\"])++");
  private static final Pattern SETTING = Pattern.compile("(~?)([A-Za-z_]\\w*+)(?:=(.*))?");
  private static final Pattern REFERENCE = Pattern.compile("\\$(?:(\\w++)|\\{(\\w++)})");

  /**
   * Parses a list such as {@code all, ~DISPLAY, MODE=fast}.
   *
   * @param expandsValues true for LSF, which also takes the quotes off a value
   */
  public static ExportedEnvironment parse(BatchDirective directive, boolean expandsValues) {
    boolean all = false;
    var passed = new HashSet<String>();
    var leftOut = new HashSet<String>();
    var values = new LinkedHashMap<String, String>();
    for (Matcher item = ITEM.matcher(directive.value()); item.find(); ) {
      String text = item.group().strip();
      Matcher setting = SETTING.matcher(text);
      if (text.matches("(?i)all|none|nil|")) {
        all |= text.equalsIgnoreCase("all");
      } else if (!setting.matches()) {
        throw directive.refusal(
            UntrustedText.quote(text) + " is no variable. Write NAME or NAME=value.");
      } else if (setting.group(3) != null) {
        String value = setting.group(3);
        values.put(
            setting.group(2), expandsValues ? value.replaceFirst("^(['\"])(.*)\\1$", "$2") : value);
      } else {
        (setting.group(1).isEmpty() ? passed : leftOut).add(setting.group(2));
      }
    }
    return new ExportedEnvironment(all, all ? leftOut : passed, values, expandsValues);
  }

  /** Narrows the submitter's variables. In both maps a character stands for one byte. */
  public Map<String, String> select(Map<String, String> submitter) {
    var selected = new LinkedHashMap<>(submitter);
    selected.keySet().removeIf(name -> all == names.contains(name) && !IDENTITY.contains(name));
    values.forEach(
        (name, value) -> {
          String bytes = new String(value.getBytes(UTF_8), ISO_8859_1);
          selected.put(name, expandsValues ? expand(bytes, submitter) : bytes);
        });
    return selected;
  }

  private static String expand(String value, Map<String, String> variables) {
    return REFERENCE
        .matcher(value)
        .replaceAll(
            found -> {
              String name = found.group(found.group(1) == null ? 2 : 1);
              return Matcher.quoteReplacement(variables.getOrDefault(name, ""));
            });
  }
}
