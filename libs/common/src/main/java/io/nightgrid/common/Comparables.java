package io.nightgrid.common;

/** The lesser and the greater of two values, such as instants or durations. */
public final class Comparables {
  private Comparables() {}

  public static <T extends Comparable<? super T>> T min(T first, T second) {
    return first.compareTo(second) <= 0 ? first : second;
  }

  public static <T extends Comparable<? super T>> T max(T first, T second) {
    return first.compareTo(second) >= 0 ? first : second;
  }
}
