package io.nightgrid.deck;

import io.nightgrid.deck.text.Format;
import java.util.List;

/** A data line under a keyword. It may be blank, but is never a comment. */
record Card(String text, Format format, Location at) {
  /** Returns a field, counted from 0. One past the end of the line is blank. */
  String field(int index) {
    List<String> fields = format.fields(text);
    return index < fields.size() ? fields.get(index) : "";
  }
}
