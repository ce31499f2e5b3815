package io.nightgrid.e2e.soak.check;

import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Prints the soak test's events with their time. */
public final class SoakLog {
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss");

  private SoakLog() {}

  public static void print(String line) {
    System.out.println(TIME.format(LocalTime.now(ZoneOffset.UTC)) + " " + line);
  }
}
