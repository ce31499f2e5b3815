package io.nightgrid.solverinput.lsdyna.syntax;

import io.nightgrid.solverinput.SourceLocation;
import java.util.List;

/** A data line under a keyword. It may be blank, but is never a comment. */
public record KeywordCard(String text, CardFieldFormat format, SourceLocation at) {
  /** Returns a field, counted from 0. One past the end of the line is blank. */
  public String field(int index) {
    List<String> fields = format.fields(text);
    return index < fields.size() ? fields.get(index) : "";
  }
}
