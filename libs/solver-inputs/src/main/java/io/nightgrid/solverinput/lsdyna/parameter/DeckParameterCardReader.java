package io.nightgrid.solverinput.lsdyna.parameter;

import static io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits.CONTINUED_CHARS;
import static io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits.PARAMETERS;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterTable.Definition;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCard;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCardReader;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code *PARAMETER} family of keywords into a deck's parameters. */
public final class DeckParameterCardReader {
  /** A type letter and a name, which may touch. */
  private static final Pattern NAME = Pattern.compile("(?i)([RIC])\\s*+(\\w{1,32})");

  private static final Pattern NAME_THEN_COMMA =
      Pattern.compile("(?is)\\s*+([RIC]\\s*+\\w++)\\s*+,(.*)");
  private static final int MAX_TEXT_CHARS = 256;

  private final DeckParameterTable parameters;
  private final DeckProblemCollector problems;
  private int definitions;

  public DeckParameterCardReader(DeckParameterTable parameters, DeckProblemCollector problems) {
    this.parameters = parameters;
    this.problems = problems;
  }

  public KeywordCardReader open(String keyword) {
    if (keyword.equals("PARAMETER_DUPLICATION")) {
      return KeywordCardReader.first(problems, this::duplication);
    }
    boolean formulas = keyword.contains("_EXPRESSION");
    return formulas ? new FormulaReader(keyword) : card -> pairs(keyword, card);
  }

  private void duplication(KeywordCard card) {
    parameters.letLaterWin(
        parameters.field(card.field(0)) instanceof DeckParameterValue.Numeric flag
            && (flag.amount() == 2 || flag.amount() == 4));
  }

  private void pairs(String keyword, KeywordCard card) {
    // The third field of *PARAMETER_TYPE says what sort of id the value is.
    int fields = keyword.contains("_TYPE") ? 1 : card.format().fields(card.text()).size();
    for (int i = 0; i < fields; i += 2) {
      if (!card.field(i).isEmpty()) {
        String value = card.field(i + 1);
        define(keyword, card.field(i), value, parameters.field(value), card.at());
      }
    }
  }

  private void define(
      String keyword, String nameField, String text, DeckParameterValue number, SourceLocation at) {
    DeckReaderLimits.require(
        ++definitions, PARAMETERS, "parameters", at, "Write some of them as plain values.");
    Matcher name = NAME.matcher(nameField);
    if (!name.matches()) {
      problems.doubtful(
          at,
          "\"%s\" is not R, I or C followed by a parameter's name.".formatted(nameField),
          "Keep each field within its columns, or put commas between the fields.");
      return;
    }
    var value = typed(name.group(1).toUpperCase(Locale.ROOT), name.group(2), text, number);
    boolean local = keyword.contains("_LOCAL");
    parameters.define(new Definition(name.group(2), value, local, keyword.contains("_MUTABLE")));
  }

  private static DeckParameterValue typed(
      String type, String name, String text, DeckParameterValue number) {
    if (type.equals("C")) {
      return text.length() <= MAX_TEXT_CHARS
          ? new DeckParameterValue.Text(text)
          : new DeckParameterValue.Unknown("the parameter " + name + " is too long");
    }
    if (text.isEmpty()) {
      return new DeckParameterValue.Unknown("the parameter " + name + " has no value in its field");
    }
    if (!(number instanceof DeckParameterValue.Numeric numeric)) {
      return number;
    }
    boolean integer = type.equals("I");
    return integer && numeric.amount() != Math.rint(numeric.amount())
        ? new DeckParameterValue.Unknown("the integer parameter " + name + " is given a fraction")
        : new DeckParameterValue.Numeric(numeric.amount(), integer);
  }

  /** A formula goes on over each following line whose name field is blank. */
  private final class FormulaReader implements KeywordCardReader {
    private final String keyword;
    private final StringBuilder formula = new StringBuilder();
    private String name = "";
    private @Nullable SourceLocation start;

    FormulaReader(String keyword) {
      this.keyword = keyword;
    }

    @Override
    public void read(KeywordCard card) {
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
      String remedy = "Split it over several parameters.";
      DeckReaderLimits.require(
          formula.length(), CONTINUED_CHARS, "characters in a formula", card.at(), remedy);
    }

    @Override
    public void end() {
      if (start != null) {
        String text = formula.toString();
        define(keyword, name, text, DeckFormulaEvaluator.evaluate(text, parameters::get), start);
      }
      formula.setLength(0);
    }
  }
}
