package io.nightgrid.e2e.demo;

import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;

/** Prints the demo's commentary, and fails the demo when an observation contradicts it. */
final class DemoNarrator {
  private static final int MARGIN = 7;

  private final PrintStream out;
  private final Instant began = Instant.now();
  private int chapters;

  DemoNarrator(PrintStream out) {
    this.out = out;
  }

  void chapter(String title) {
    out.printf("%n%d. %s%n", ++chapters, title);
  }

  void say(String line) {
    Duration elapsed = Duration.between(began, Instant.now());
    out.printf("%2d:%02d  %s%n", elapsed.toMinutes(), elapsed.toSecondsPart(), line);
  }

  /** Says the line, which must be true. */
  void confirm(boolean seen, String line) {
    if (!seen) {
      throw new IllegalStateException("This should be true, and isn't: " + line);
    }
    say(line);
  }

  void show(String block) {
    out.print(block.indent(MARGIN));
  }

  void conclude(String line) {
    out.printf("%n%s%n", line);
  }
}
