package io.nightgrid.grid.bsub;

import io.nightgrid.grid.Text;
import io.nightgrid.grid.bsub.Expression.Operation;
import io.nightgrid.grid.bsub.Expression.Word;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a {@code select} expression, with the precedence of C. */
final class SelectParser {
  static final int MAX_DEPTH = 32;

  /** From the loosest to the tightest. */
  private static final List<Set<String>> LEVELS =
      List.of(
          Set.of("||"),
          Set.of("&&"),
          Set.of("==", "=", "!="),
          Set.of("<", "<=", ">", ">="),
          Set.of("+", "-"),
          Set.of("*", "/"));

  private static final Pattern TOKEN =
      Pattern.compile("\\s*+([\\w.]++|'[^']*+'|\"[^\"]*+\"|&&|\\|\\||[<>=!]=?|[-+*/()])");

  private final Directive from;
  private final Deque<String> tokens = new ArrayDeque<>();

  private SelectParser(Directive from, String text) {
    this.from = from;
    Matcher token = TOKEN.matcher(text);
    for (int at = 0; at < text.length(); at = token.end()) {
      if (!token.region(at, text.length()).lookingAt()) {
        throw from.refusal(
            "select can't be read from %s on. Join conditions with &&, and quote odd names."
                .formatted(Text.shown(text.substring(at))));
      }
      tokens.add(token.group(1));
    }
  }

  static Expression parse(Directive from, String text) {
    var parser = new SelectParser(from, text.strip());
    Expression whole = parser.binary(0, 0);
    parser.expect("");
    return whole;
  }

  private Expression binary(int level, int depth) {
    if (level == LEVELS.size()) {
      return operand(depth);
    }
    Expression left = binary(level + 1, depth);
    while (!tokens.isEmpty() && LEVELS.get(level).contains(tokens.element())) {
      left = new Operation(tokens.remove(), List.of(left, binary(level + 1, depth)));
    }
    return left;
  }

  private Expression operand(int depth) {
    if (depth > MAX_DEPTH) {
      throw from.refusal("select is nested more than %d deep. Flatten it.".formatted(MAX_DEPTH));
    }
    String token = take();
    if (token.equals("!") || token.equals("-")) {
      return new Operation(token, List.of(operand(depth + 1)));
    }
    if (token.equals("(")) {
      Expression inner = binary(0, depth + 1);
      expect(")");
      return inner;
    }
    // Nightgrid's only resources of a site's own are present or absent.
    if (token.equals("defined") && "(".equals(tokens.peek())) {
      return operand(depth + 1);
    }
    if (token.matches("['\"].+['\"]")) {
      return new Word(token.substring(1, token.length() - 1));
    }
    if (!token.matches("[\\w.]+")) {
      throw from.refusal("select needs a name or a number at %s. Add it.".formatted(place(token)));
    }
    return new Word(token);
  }

  private void expect(String wanted) {
    String token = take();
    if (!token.equals(wanted)) {
      throw from.refusal(
          "select is broken at %s. Match its brackets, join conditions with &&, and quote odd names."
              .formatted(place(token)));
    }
  }

  /** Returns the next token, which is empty at the end. */
  private String take() {
    return tokens.isEmpty() ? "" : tokens.remove();
  }

  private static String place(String token) {
    return token.isEmpty() ? "its end" : Text.shown(token);
  }
}
