package io.nightgrid.solverinput.lsdyna.syntax;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** How wide the fields of a card are. In either format, a line may use commas instead. */
public enum CardFieldFormat {
  STANDARD(10),
  LONG(20);

  private final int width;

  CardFieldFormat(int width) {
    this.width = width;
  }

  public int width() {
    return width;
  }

  /** Returns a card's fields without their padding. Fixed fields may touch. */
  public List<String> fields(String line) {
    int comment = line.indexOf('$');
    String data = (comment < 0 ? line : line.substring(0, comment)).stripTrailing();
    if (data.indexOf(',') >= 0) {
      return Arrays.stream(data.split(",", -1)).map(String::strip).toList();
    }
    var fields = new ArrayList<String>();
    for (int from = 0; from < data.length(); from += width) {
      fields.add(data.substring(from, Math.min(from + width, data.length())).strip());
    }
    return fields;
  }
}
