package io.nightgrid.batch.lsf;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.lsf.SelectExpression.Operation;
import io.nightgrid.batch.lsf.SelectExpression.Word;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a {@code select} expression, with the precedence of C. */
final class SelectExpressionParser {
  static final int MAX_DEPTH = 32;

  /** From the loosest to the tightest. */
  private static final List<Set<String>> PRECEDENCE_LEVELS =
      List.of(
          Set.of("||"),
          Set.of("&&"),
          Set.of("==", "=", "!="),
          Set.of("<", "<=", ">", ">="),
          Set.of("+", "-"),
          Set.of("*", "/"));

  private static final Pattern TOKEN =
      Pattern.compile("\\s*+([\\w.]++|'[^']*+'|\"[^\"]*+\"|&&|\\|\\||[<>=!]=?|[-+*/()])");

  private final BatchDirective directive;
  private final Deque<String> tokens = new ArrayDeque<>();

  private SelectExpressionParser(BatchDirective directive, String text) {
    this.directive = directive;
    Matcher token = TOKEN.matcher(text);
    for (int position = 0; position < text.length(); position = token.end()) {
      if (!token.region(position, text.length()).lookingAt()) {
        throw directive.refusal(
            "select can't be read from %s on. Join conditions with &&, and quote odd names."
                .formatted(UntrustedText.quote(text.substring(position))));
      }
      tokens.add(token.group(1));
    }
  }

  static SelectExpression parse(BatchDirective directive, String text) {
    var parser = new SelectExpressionParser(directive, text.strip());
    SelectExpression whole = parser.binary(0, 0);
    parser.expect("");
    return whole;
  }

  private SelectExpression binary(int level, int depth) {
    if (level == PRECEDENCE_LEVELS.size()) {
      return operand(depth);
    }
    SelectExpression left = binary(level + 1, depth);
    while (!tokens.isEmpty() && PRECEDENCE_LEVELS.get(level).contains(tokens.element())) {
      left = new Operation(tokens.remove(), List.of(left, binary(level + 1, depth)));
    }
    return left;
  }

  private SelectExpression operand(int depth) {
    if (depth > MAX_DEPTH) {
      throw directive.refusal(
          "select is nested more than %d deep. Flatten it.".formatted(MAX_DEPTH));
    }
    String token = take();
    if (token.equals("!") || token.equals("-")) {
      return new Operation(token, List.of(operand(depth + 1)));
    }
    if (token.equals("(")) {
      SelectExpression inner = binary(0, depth + 1);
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
      throw directive.refusal(
          "select needs a name or a number at %s. Add it.".formatted(describePosition(token)));
    }
    return new Word(token);
  }

  private void expect(String wanted) {
    String token = take();
    if (!token.equals(wanted)) {
      throw directive.refusal(
          "select is broken at %s. Match its brackets, join conditions with &&, and quote odd names."
              .formatted(describePosition(token)));
    }
  }

  /** Returns the next token, which is empty at the end. */
  private String take() {
    return tokens.isEmpty() ? "" : tokens.remove();
  }

  private static String describePosition(String token) {
    return token.isEmpty() ? "its end" : UntrustedText.quote(token);
  }
}
