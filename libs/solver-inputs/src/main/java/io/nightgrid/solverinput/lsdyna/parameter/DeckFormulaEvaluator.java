package io.nightgrid.solverinput.lsdyna.parameter;

import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Numeric;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterValue.Unknown;
import io.nightgrid.solverinput.lsdyna.syntax.FortranNumberParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Evaluates {@code + - * / **}, brackets, {@code abs}, {@code sqrt}, {@code min} and {@code max}.
 *
 * <p>Where languages disagree on a formula ({@code 1/2}, {@code -3**2}, {@code 2**3**2}) its value
 * is unknown, which is why no general-purpose evaluator does this job.
 */
public final class DeckFormulaEvaluator {
  private static final int MAX_DEPTH = 50;
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eEdD][+-]?\\d++)?");
  private static final Pattern NAME = Pattern.compile("&?([A-Za-z_]\\w*+)");

  private final String text;
  private final Function<String, DeckParameterValue> parameters;
  private int position;
  private int depth;

  private DeckFormulaEvaluator(String text, Function<String, DeckParameterValue> parameters) {
    this.text = text;
    this.parameters = parameters;
  }

  /** Returns the formula's value. Whatever the text, it throws nothing. */
  public static DeckParameterValue evaluate(
      String text, Function<String, DeckParameterValue> parameters) {
    var expression = new DeckFormulaEvaluator(text.strip(), parameters);
    try {
      Numeric value = expression.sum();
      boolean whole = expression.position == expression.text.length();
      return whole ? value : expression.notArithmetic().value;
    } catch (NotEvaluatedException e) {
      return e.value;
    }
  }

  private Numeric sum() throws NotEvaluatedException {
    if (++depth > MAX_DEPTH) {
      throw new NotEvaluatedException("a formula nests more than " + MAX_DEPTH + " brackets");
    }
    Numeric left = product();
    for (int sign = sign(); sign != 0; sign = sign()) {
      Numeric right = product();
      left = result(left.amount() + sign * right.amount(), left, right);
    }
    depth--;
    return left;
  }

  private Numeric product() throws NotEvaluatedException {
    Numeric left = power();
    while (true) {
      if (take("*")) {
        Numeric right = power();
        left = result(left.amount() * right.amount(), left, right);
      } else if (take("/")) {
        Numeric right = power();
        left = result(left.amount() / right.amount(), left, right);
      } else {
        return left;
      }
    }
  }

  private Numeric power() throws NotEvaluatedException {
    int sign = sign();
    Numeric base = operand();
    if (!take("**")) {
      return signed(sign, base);
    }
    Numeric exponent = signed(sign(), operand());
    if (sign < 0 || take("**")) {
      throw new NotEvaluatedException("a power needs brackets to be unambiguous in " + text);
    }
    return result(Math.pow(base.amount(), exponent.amount()), base, exponent);
  }

  private Numeric operand() throws NotEvaluatedException {
    if (take("(")) {
      Numeric inner = sum();
      close();
      return inner;
    }
    Matcher number = NUMBER.matcher(text).region(position, text.length());
    if (number.lookingAt()) {
      position = number.end();
      double amount = FortranNumberParser.parse(number.group()).orElseThrow(this::notArithmetic);
      return new Numeric(amount, number.group().chars().allMatch(Character::isDigit));
    }
    Matcher name = NAME.matcher(text).region(position, text.length());
    if (!name.lookingAt()) {
      throw notArithmetic();
    }
    position = name.end();
    if (take("(")) {
      return call(name.group(1));
    }
    DeckParameterValue value = parameters.apply(name.group(1));
    if (value instanceof Numeric numeric) {
      return numeric;
    }
    throw value instanceof Unknown unknown
        ? new NotEvaluatedException(unknown)
        : new NotEvaluatedException("the parameter " + name.group(1) + " is not a number");
  }

  private Numeric call(String function) throws NotEvaluatedException {
    List<Numeric> arguments = new ArrayList<>();
    do {
      arguments.add(sum());
    } while (take(","));
    close();
    Numeric first = arguments.get(0);
    Numeric last = arguments.get(arguments.size() - 1);
    return switch (function.toLowerCase(Locale.ROOT) + "/" + arguments.size()) {
      case "abs/1" -> result(Math.abs(first.amount()), first, first);
      case "sqrt/1" -> result(Math.sqrt(first.amount()), first, new Numeric(0.5, false));
      case "min/2" -> result(Math.min(first.amount(), last.amount()), first, last);
      case "max/2" -> result(Math.max(first.amount(), last.amount()), first, last);
      default ->
          throw new NotEvaluatedException("Nightgrid does not evaluate this call of " + function);
    };
  }

  private Numeric result(double amount, Numeric left, Numeric right) throws NotEvaluatedException {
    if (!Double.isFinite(amount)) {
      throw new NotEvaluatedException("there is no finite value for " + text);
    }
    boolean integer = left.integer() && right.integer();
    if (integer && amount != Math.rint(amount)) {
      throw new NotEvaluatedException("the solver may round the division of integers in " + text);
    }
    return new Numeric(amount, integer);
  }

  private static Numeric signed(int sign, Numeric value) {
    return sign < 0 ? new Numeric(-value.amount(), value.integer()) : value;
  }

  private int sign() {
    if (take("-")) {
      return -1;
    }
    return take("+") ? 1 : 0;
  }

  private void close() throws NotEvaluatedException {
    if (!take(")")) {
      throw notArithmetic();
    }
  }

  private boolean take(String symbol) {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    boolean found = text.startsWith(symbol, position);
    position += found ? symbol.length() : 0;
    return found;
  }

  private NotEvaluatedException notArithmetic() {
    return new NotEvaluatedException("\"" + text + "\" is not simple arithmetic");
  }

  private static final class NotEvaluatedException extends Exception {
    private final transient Unknown value;

    NotEvaluatedException(String reason) {
      this(new Unknown(reason));
    }

    NotEvaluatedException(Unknown value) {
      super(value.reason(), null, false, false);
      this.value = value;
    }
  }
}
