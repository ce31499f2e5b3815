package io.nightgrid.solverinput.lsdyna.parameter;

import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Numeric;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Text;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Unknown;
import io.nightgrid.solverinput.lsdyna.syntax.FortranNumberParser;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parameters in force at the place where a deck is being read. */
public final class DeckParameterTable {
  private static final Pattern REFERENCE = Pattern.compile("-?&\\w+");
  private static final Pattern REFERENCE_IN_NAME = Pattern.compile("&(\\w+)\\^?");

  private final Map<String, Definition> globals = new HashMap<>();
  private final Deque<Map<String, Definition>> locals = new ArrayDeque<>();
  private boolean laterWins;

  /**
   * One definition.
   *
   * @param local whether it ends with its file
   * @param mutable whether a later definition always replaces it
   */
  public record Definition(String name, DeckParameterValue value, boolean local, boolean mutable) {}

  public void enterFile() {
    locals.push(new HashMap<>());
  }

  public void leaveFile() {
    locals.pop();
  }

  /** Sets which of two definitions holds. Until this is called, the first does. */
  public void letLaterWin(boolean laterWins) {
    this.laterWins = laterWins;
  }

  public void define(Definition definition) {
    String key = key(definition.name());
    Map<String, Definition> scope = definition.local() ? locals.element() : globals;
    Definition earlier = definition.local() ? findLocal(key, null) : globals.get(key);
    if (earlier == null) {
      scope.put(key, definition);
    } else if (!earlier.name().equals(definition.name())
        && !earlier.value().equals(definition.value())) {
      // Sources differ on whether the solver takes these for one parameter or two.
      var unknown =
          new Unknown(
              "the parameters %s and %s differ only in letter case"
                  .formatted(earlier.name(), definition.name()));
      scope.put(key, new Definition(earlier.name(), unknown, earlier.local(), false));
    } else if (laterWins || earlier.mutable()) {
      scope.put(
          key,
          new Definition(earlier.name(), definition.value(), earlier.local(), earlier.mutable()));
    }
  }

  /** Returns the value of a parameter, whose name may be in any letter case. */
  public DeckParameterValue get(String name) {
    String key = key(name);
    Definition definition = findLocal(key, globals.get(key));
    return definition == null
        ? new Unknown("the parameter " + name + " is not defined", true)
        : definition.value();
  }

  /** Returns the value of a field: a number, {@code &name}, {@code <formula>}, or blank for 0. */
  public DeckParameterValue field(String field) {
    if (field.isEmpty()) {
      return new Numeric(0, true);
    }
    if (REFERENCE.matcher(field).matches()) {
      return DeckFormulaEvaluator.evaluate(field, this::get);
    }
    if (field.startsWith("<") && field.endsWith(">")) {
      return DeckFormulaEvaluator.evaluate(field.substring(1, field.length() - 1), this::get);
    }
    OptionalDouble number = FortranNumberParser.parse(field);
    return number.isPresent()
        ? new Numeric(number.getAsDouble(), false)
        : new Unknown("\"" + field + "\" is not a number");
  }

  /** Returns a file name with its character parameters filled in. A {@code ^} may end each. */
  public String expand(String name) {
    return REFERENCE_IN_NAME
        .matcher(name)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    get(found.group(1)) instanceof Text text ? text.text() : found.group()));
  }

  private @Nullable Definition findLocal(String key, @Nullable Definition otherwise) {
    for (Map<String, Definition> scope : locals) {
      Definition definition = scope.get(key);
      if (definition != null) {
        return definition;
      }
    }
    return otherwise;
  }

  private static String key(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}
