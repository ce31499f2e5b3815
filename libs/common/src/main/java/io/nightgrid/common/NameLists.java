package io.nightgrid.common;

import java.util.List;

/** Writes lists of names for messages. */
public final class NameLists {
  private static final int MAX_NAMES_SHOWN = 5;

  private NameLists() {}

  /** Lists the first few names, and counts the rest. */
  public static String abridge(List<String> names) {
    return abridge(names, MAX_NAMES_SHOWN);
  }

  public static String abridge(List<String> names, int shown) {
    String first = String.join(", ", names.subList(0, Math.min(shown, names.size())));
    return names.size() > shown ? "%s and %d more".formatted(first, names.size() - shown) : first;
  }
}
