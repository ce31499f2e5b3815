package io.nightgrid.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/** A writer to a terminal. Only a terminal gets color, or a line that is redrawn. */
public final class TtyPrintWriter extends PrintWriter {
  private static final int FILE_TYPE = 0xf000;
  private static final int FIFO = 0x1000;
  private static final int SOCKET = 0xc000;

  private final boolean colored;

  public TtyPrintWriter(OutputStream stream, boolean colored) {
    super(stream, true, UTF_8);
    this.colored = colored;
  }

  public static PrintWriter standardOutput() {
    return open(FileDescriptor.out, "/dev/fd/1");
  }

  public static PrintWriter standardError() {
    return open(FileDescriptor.err, "/dev/fd/2");
  }

  /** Says whether a write has failed, other than because the reader closed the pipe. */
  public static boolean lostOutput(PrintWriter out) {
    return out.checkError() && !(out instanceof Pipe);
  }

  boolean colored() {
    return colored;
  }

  /** Goes around {@code System.out}, which would hide a failed write. */
  private static PrintWriter open(FileDescriptor descriptor, String link) {
    var stream = new FileOutputStream(descriptor);
    if (isPipe(link)) {
      return new Pipe(stream);
    }
    return isTerminal(link) && !"dumb".equals(System.getenv("TERM"))
        ? new TtyPrintWriter(stream, System.getenv().getOrDefault("NO_COLOR", "").isEmpty())
        : new PrintWriter(stream, true, UTF_8);
  }

  private static boolean isPipe(String link) {
    try {
      int type = (Integer) Files.getAttribute(Path.of(link), "unix:mode") & FILE_TYPE;
      return type == FIFO || type == SOCKET;
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  /** {@code System.console()} can't tell of one stream alone. */
  private static boolean isTerminal(String link) {
    try {
      String device = Path.of(link).toRealPath().toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException e) {
      return false;
    }
  }

  /** A write to a pipe fails only when its reader has gone, as {@code head} does. */
  private static final class Pipe extends PrintWriter {
    Pipe(OutputStream stream) {
      super(stream, true, UTF_8);
    }
  }
}
