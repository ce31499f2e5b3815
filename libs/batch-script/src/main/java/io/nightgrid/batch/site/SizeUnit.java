package io.nightgrid.batch.site;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** LSF's units of size, which are powers of 1,024. */
public enum SizeUnit {
  KB(10),
  MB(20),
  GB(30),
  TB(40);

  private final int bits;

  SizeUnit(int bits) {
    this.bits = bits;
  }

  /** Finds a unit by a name such as {@code G} or {@code gb}. */
  public static Optional<SizeUnit> named(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(unit -> unit.name().equals(upper) || unit.name().equals(upper + "B"))
        .findFirst();
  }

  public long bytes() {
    return 1L << bits;
  }

  /** Returns how many of this unit it takes to hold so many bytes. */
  public long roundUp(double size) {
    return (long) Math.ceil(size / (double) bytes());
  }
}
