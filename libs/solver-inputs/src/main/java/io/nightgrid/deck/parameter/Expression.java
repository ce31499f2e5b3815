package io.nightgrid.deck.parameter;

import io.nightgrid.deck.parameter.Value.Numeric;
import io.nightgrid.deck.parameter.Value.Unknown;
import io.nightgrid.deck.text.FortranNumber;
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
public final class Expression {
  private static final int MAX_DEPTH = 50;
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eEdD][+-]?\\d++)?");
  private static final Pattern NAME = Pattern.compile("&?([A-Za-z_]\\w*+)");

  private final String text;
  private final Function<String, Value> parameters;
  private int position;
  private int depth;

  private Expression(String text, Function<String, Value> parameters) {
    this.text = text;
    this.parameters = parameters;
  }

  /** Returns the formula's value. Whatever the text, it throws nothing. */
  public static Value evaluate(String text, Function<String, Value> parameters) {
    var expression = new Expression(text.strip(), parameters);
    try {
      Numeric value = expression.sum();
      return expression.position == expression.text.length()
          ? value
          : expression.notArithmetic().value;
    } catch (NotEvaluated e) {
      return e.value;
    }
  }

  private Numeric sum() throws NotEvaluated {
    if (++depth > MAX_DEPTH) {
      throw new NotEvaluated("a formula nests more than " + MAX_DEPTH + " brackets");
    }
    Numeric left = product();
    for (int sign = sign(); sign != 0; sign = sign()) {
      Numeric right = product();
      left = result(left.amount() + sign * right.amount(), left, right);
    }
    depth--;
    return left;
  }

  private Numeric product() throws NotEvaluated {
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

  private Numeric power() throws NotEvaluated {
    int sign = sign();
    Numeric base = operand();
    if (!take("**")) {
      return signed(sign, base);
    }
    Numeric exponent = signed(sign(), operand());
    if (sign < 0 || take("**")) {
      throw new NotEvaluated("a power needs brackets to be unambiguous in " + text);
    }
    return result(Math.pow(base.amount(), exponent.amount()), base, exponent);
  }

  private Numeric operand() throws NotEvaluated {
    if (take("(")) {
      Numeric inner = sum();
      close();
      return inner;
    }
    Matcher number = NUMBER.matcher(text).region(position, text.length());
    if (number.lookingAt()) {
      position = number.end();
      return new Numeric(
          FortranNumber.parse(number.group()).orElseThrow(this::notArithmetic),
          number.group().chars().allMatch(Character::isDigit));
    }
    Matcher name = NAME.matcher(text).region(position, text.length());
    if (!name.lookingAt()) {
      throw notArithmetic();
    }
    position = name.end();
    if (take("(")) {
      return call(name.group(1));
    }
    Value value = parameters.apply(name.group(1));
    if (value instanceof Numeric numeric) {
      return numeric;
    }
    throw value instanceof Unknown unknown
        ? new NotEvaluated(unknown)
        : new NotEvaluated("the parameter " + name.group(1) + " is not a number");
  }

  private Numeric call(String function) throws NotEvaluated {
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
      default -> throw new NotEvaluated("Nightgrid does not evaluate this call of " + function);
    };
  }

  private Numeric result(double amount, Numeric left, Numeric right) throws NotEvaluated {
    if (!Double.isFinite(amount)) {
      throw new NotEvaluated("there is no finite value for " + text);
    }
    boolean integer = left.integer() && right.integer();
    if (integer && amount != Math.rint(amount)) {
      throw new NotEvaluated("the solver may round the division of integers in " + text);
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

  private void close() throws NotEvaluated {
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

  private NotEvaluated notArithmetic() {
    return new NotEvaluated("\"" + text + "\" is not simple arithmetic");
  }

  private static final class NotEvaluated extends Exception {
    private final transient Unknown value;

    NotEvaluated(String reason) {
      this(new Unknown(reason));
    }

    NotEvaluated(Unknown value) {
      super(value.reason(), null, false, false);
      this.value = value;
    }
  }
}
