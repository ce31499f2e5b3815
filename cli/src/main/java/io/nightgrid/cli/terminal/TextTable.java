package io.nightgrid.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Columns as kubectl prints them. Cells are escaped, and an empty one shows as a dash. */
public final class TextTable {
  private static final int GAP = 3;

  private final List<String> headers;
  private final int[] widths;
  private final List<List<String>> unprinted = new ArrayList<>();
  private int coloredColumn = -1;
  private Function<String, AnsiColor> colorOfCell = cell -> AnsiColor.PLAIN;

  public TextTable(String... headers) {
    this(List.of(headers));
  }

  public TextTable(List<String> headers) {
    this.headers = List.copyOf(headers);
    this.widths = new int[headers.size()];
    row(headers);
  }

  public TextTable colorColumn(String header, Function<String, AnsiColor> color) {
    coloredColumn = headers.indexOf(header);
    colorOfCell = color;
    return this;
  }

  /** Makes a column wide enough for a cell that a later row may have. */
  public TextTable reserve(String header, String cell) {
    int column = headers.indexOf(header);
    widths[column] = Math.max(widths[column], width(cell));
    return this;
  }

  /** Leaves the header out. Call it before adding a row. */
  public TextTable withoutHeader() {
    unprinted.clear();
    return this;
  }

  public TextTable row(Object... cells) {
    return row(Arrays.asList(cells));
  }

  public TextTable row(List<?> cells) {
    if (cells.size() != widths.length) {
      throw new IllegalArgumentException(cells + " doesn't fit the columns " + headers);
    }
    var row = new ArrayList<String>(widths.length);
    for (Object cell : cells) {
      String text = TerminalWriter.escape(cell.toString());
      widths[row.size()] = Math.max(widths[row.size()], width(text));
      row.add(text.isEmpty() ? "-" : text);
    }
    unprinted.add(row);
    return this;
  }

  /** Prints the header and the rows. A later call prints only the rows added since. */
  public void print(TerminalWriter terminal) {
    var text = new StringBuilder();
    for (List<String> row : unprinted) {
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        text.append(column == coloredColumn ? terminal.paint(colorOfCell.apply(cell), cell) : cell);
        text.append(
            column == widths.length - 1 ? "\n" : " ".repeat(widths[column] - width(cell) + GAP));
      }
    }
    unprinted.clear();
    terminal.write(text);
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
