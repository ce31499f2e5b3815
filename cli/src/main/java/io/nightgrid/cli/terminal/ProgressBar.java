package io.nightgrid.cli.terminal;

/**
 * One line that is redrawn on a screen. A file or a pipe gets a plain line for each tenth of the
 * way instead, so that a log stays short.
 */
public final class ProgressBar implements AutoCloseable {
  private static final int CELLS = 20;

  /** A line that wraps can't be redrawn. */
  private static final int COLUMNS = 79;

  private static final String ERASE = "\r\u001b[K";

  private final TerminalWriter terminal;
  private String drawn = "";
  private int loggedTenth = -1;

  public ProgressBar(TerminalWriter terminal) {
    this.terminal = terminal;
  }

  /** Shows that {@code done} of {@code total} is done. It is cheap to call often. */
  public synchronized void show(long done, long total, String label) {
    int percent = total <= 0 ? 100 : (int) Math.max(0, Math.min(100, 100.0 * done / total));
    if (terminal.isTty()) {
      int full = percent * CELLS / 100;
      String bar = "#".repeat(full) + "-".repeat(CELLS - full);
      draw("[%s] %3d%% %s".formatted(bar, percent, TerminalWriter.escape(label)));
    } else if (percent / 10 != loggedTenth) {
      loggedTenth = percent / 10;
      terminal.line(percent + "% " + label);
    }
  }

  /** Writes a message that stays, above the bar. */
  public synchronized void note(String text) {
    String bar = drawn;
    close();
    terminal.message(text);
    draw(bar);
  }

  /** Takes the bar off the screen. */
  @Override
  public synchronized void close() {
    draw("");
  }

  private void draw(String line) {
    if (!line.equals(drawn)) {
      drawn = line;
      int length = Math.min(COLUMNS, line.codePointCount(0, line.length()));
      terminal.write(ERASE + line.substring(0, line.offsetByCodePoints(0, length)));
    }
  }
}
