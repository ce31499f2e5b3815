package io.nightgrid.deck;

import io.nightgrid.deck.parameter.Expression;
import io.nightgrid.deck.parameter.Parameters;
import io.nightgrid.deck.parameter.Value;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code *PARAMETER} family of keywords into a deck's parameters. */
final class ParameterCards {
  /** A type letter and a name, which may touch. */
  private static final Pattern NAME = Pattern.compile("(?i)([RIC])\\s*+(\\w{1,32})");

  private static final Pattern NAME_THEN_COMMA =
      Pattern.compile("(?is)\\s*+([RIC]\\s*+\\w++)\\s*+,(.*)");
  private static final int MAX_TEXT_CHARS = 256;

  private final Parameters parameters;
  private final Problems problems;
  private int definitions;

  ParameterCards(Parameters parameters, Problems problems) {
    this.parameters = parameters;
    this.problems = problems;
  }

  CardReader open(String keyword) {
    if (keyword.equals("PARAMETER_DUPLICATION")) {
      return CardReader.first(
          problems,
          card ->
              parameters.letLaterWin(
                  parameters.field(card.field(0)) instanceof Value.Numeric flag
                      && (flag.amount() == 2 || flag.amount() == 4)));
    }
    return keyword.contains("_EXPRESSION") ? new Formulas(keyword) : card -> pairs(keyword, card);
  }

  private void pairs(String keyword, Card card) {
    // The third field of *PARAMETER_TYPE says what sort of id the value is.
    int fields = keyword.contains("_TYPE") ? 1 : card.format().fields(card.text()).size();
    for (int i = 0; i < fields; i += 2) {
      if (!card.field(i).isEmpty()) {
        String value = card.field(i + 1);
        define(keyword, card.field(i), value, parameters.field(value), card.at());
      }
    }
  }

  private void define(String keyword, String nameField, String text, Value number, Location at) {
    Limits.require(
        ++definitions, Limits.PARAMETERS, "parameters", at, "Write some of them as plain values.");
    Matcher name = NAME.matcher(nameField);
    if (!name.matches()) {
      problems.add(
          Problem.Kind.DOUBTFUL,
          at,
          "\"%s\" is not R, I or C followed by a parameter's name.".formatted(nameField),
          "Keep each field within its columns, or put commas between the fields.");
      return;
    }
    parameters.define(
        new Parameters.Definition(
            name.group(2),
            typed(name.group(1).toUpperCase(Locale.ROOT), name.group(2), text, number),
            keyword.contains("_LOCAL"),
            keyword.contains("_MUTABLE")));
  }

  private static Value typed(String type, String name, String text, Value number) {
    if (type.equals("C")) {
      return text.length() <= MAX_TEXT_CHARS
          ? new Value.Text(text)
          : new Value.Unknown("the parameter " + name + " is too long");
    }
    if (text.isEmpty()) {
      return new Value.Unknown("the parameter " + name + " has no value in its field");
    }
    if (!(number instanceof Value.Numeric numeric)) {
      return number;
    }
    boolean integer = type.equals("I");
    return integer && numeric.amount() != Math.rint(numeric.amount())
        ? new Value.Unknown("the integer parameter " + name + " is given a fraction")
        : new Value.Numeric(numeric.amount(), integer);
  }

  /** A formula goes on over each following line whose name field is blank. */
  private final class Formulas implements CardReader {
    private final String keyword;
    private final StringBuilder formula = new StringBuilder();
    private String name = "";
    private @Nullable Location start;

    Formulas(String keyword) {
      this.keyword = keyword;
    }

    @Override
    public void read(Card card) {
      String text = card.text();
      Matcher comma = NAME_THEN_COMMA.matcher(text);
      int width = Math.min(card.format().width(), text.length());
      boolean continues = start != null && text.substring(0, width).isBlank();
      boolean free = !continues && comma.matches();
      String nameField = free ? comma.group(1) : text.substring(0, width).strip();
      if (!nameField.isEmpty()) {
        end();
        name = nameField;
        start = card.at();
      }
      String part = free ? comma.group(2) : text.substring(width);
      int comment = part.indexOf('$');
      formula.append((comment < 0 ? part : part.substring(0, comment)).strip());
      Limits.require(
          formula.length(),
          Limits.CONTINUED_CHARS,
          "characters in a formula",
          card.at(),
          "Split it over several parameters.");
    }

    @Override
    public void end() {
      if (start != null) {
        String text = formula.toString();
        define(keyword, name, text, Expression.evaluate(text, parameters::get), start);
      }
      formula.setLength(0);
    }
  }
}
