package io.nightgrid.solverinput.lsdyna.syntax;

import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as Fortran reads them: {@code 2.e-3}, {@code 2D-3} and {@code 2.0-3} are all 0.002. */
public final class FortranNumberParser {
  private static final Pattern NUMBER =
      Pattern.compile("([+-]?(?:\\d++\\.?\\d*+|\\.\\d++))(?:(?:[eEdD]|(?=[+-]))([+-]?\\d++))?");

  private FortranNumberParser() {}

  /** Returns the value, or nothing unless the whole text is one finite number. */
  public static OptionalDouble parse(String text) {
    Matcher number = NUMBER.matcher(text);
    if (!number.matches()) {
      return OptionalDouble.empty();
    }
    String exponent = number.group(2) == null ? "" : "e" + number.group(2);
    double value = Double.parseDouble(number.group(1) + exponent);
    return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }
}
