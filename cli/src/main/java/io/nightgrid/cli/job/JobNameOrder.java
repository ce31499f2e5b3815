package io.nightgrid.cli.job;

import java.util.Comparator;

/** Orders jobs by namespace and name, and by its value where a name ends in a number. */
enum JobNameOrder implements Comparator<DynaJobView> {
  INSTANCE;

  @Override
  public int compare(DynaJobView one, DynaJobView other) {
    int order = one.namespace().compareTo(other.namespace());
    if (order == 0) {
      order = stem(one.name()).compareTo(stem(other.name()));
    }
    if (order == 0) {
      order = Integer.compare(one.name().length(), other.name().length());
    }
    return order == 0 ? one.name().compareTo(other.name()) : order;
  }

  private static String stem(String name) {
    int end = name.length();
    while (end > 0 && Character.isDigit(name.charAt(end - 1))) {
      end--;
    }
    return name.substring(0, end);
  }
}
