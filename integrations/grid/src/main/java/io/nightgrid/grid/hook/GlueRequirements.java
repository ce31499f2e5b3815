package io.nightgrid.grid.hook;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Glue attributes that a grid job asks for. Every value has been checked against its
 * attribute's format.
 */
public final class GlueRequirements {
  private static final Pattern NAME = Pattern.compile("(?i)([a-z0-9]+)(_Min|_Max)?");
  private static final Pattern LINE = Pattern.compile("([\\w.]+(?:\\[\\d+])?)=(?:'(.*)'|([^']*))");

  private final Map<GlueAttribute, List<String>> values = new EnumMap<>(GlueAttribute.class);
  private final List<String> warnings = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();

  private GlueRequirements() {}

  /**
   * Takes words such as {@code Name=value} and {@code Name[1]="value"}. Other names are skipped.
   */
  public static GlueRequirements of(List<String> assignments) {
    var last = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
    var order = new ArrayList<String>();
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      if (parts.length == 2 && last.put(parts[0], parts[1]) == null) {
        order.add(parts[0]);
      }
    }
    var requirements = new GlueRequirements();
    order.forEach(name -> requirements.add(name, last.getOrDefault(name, "")));
    return requirements;
  }

  /**
   * Parses the text of BLAH's {@code -C} file, which the stock scripts would run. BLAH escapes
   * nothing, so a variable that isn't read here, such as a proxy's subject, may hold an apostrophe.
   */
  public static GlueRequirements parse(String text) {
    var assignments = new ArrayList<String>();
    for (String line : text.lines().map(String::strip).toList()) {
      Matcher parts = LINE.matcher(line);
      if (parts.matches()) {
        assignments.add(parts.group(1) + "=" + parts.group(parts.group(2) == null ? 3 : 2));
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        throw new BatchScriptException(
            "The requirement %s is refused. Take quotes and line breaks out of its value."
                .formatted(UntrustedText.quote(line)));
      }
    }
    return of(assignments);
  }

  public Optional<String> vo() {
    return lastValue(GlueAttribute.VO);
  }

  /** Returns one message for each value that was left out as unsafe or malformed. */
  public List<String> refusals() {
    return List.copyOf(refusals);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  List<String> allValues(GlueAttribute attribute) {
    return values.getOrDefault(attribute, List.of());
  }

  Optional<String> lastValue(GlueAttribute attribute) {
    return allValues(attribute).stream().reduce((earlier, later) -> later);
  }

  /** Returns the largest figure given. A figure of 0 counts as none. */
  Optional<Long> amount(GlueAttribute attribute) {
    return allValues(attribute).stream().map(Long::valueOf).filter(n -> n > 0).max(Long::compare);
  }

  private void add(String element, String given) {
    // The hook's script numbers every value, also those of plain variables.
    String variable = element.replaceFirst("\\[\\d+]$", "");
    Matcher name = NAME.matcher(variable);
    GlueAttribute attribute =
        name.matches() ? GlueAttribute.named(name.group(1)).orElse(null) : null;
    String value = given.replaceFirst("^\"([^\"]*)\"\\z", "$1");
    if (attribute == null || value.isEmpty()) {
      return;
    }
    boolean isTime = attribute == GlueAttribute.CPU_TIME || attribute == GlueAttribute.WALL_TIME;
    if (!value.matches(attribute.format.pattern)) {
      refusals.add(
          "%s is refused: it is %s. Give %s."
              .formatted(variable, UntrustedText.quote(value), attribute.format.description));
    } else if ("_Max".equalsIgnoreCase(name.group(2)) && !isTime) {
      warnings.add(
          variable + " is ignored: an upper limit on hosts is not supported. Ask for a minimum.");
    } else {
      values.computeIfAbsent(attribute, any -> new ArrayList<>()).add(value.strip());
    }
  }
}
