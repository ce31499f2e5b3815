package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A log file that stops growing at a cap, and gets the end of the output when it is closed. It is
 * only ever appended to, as checkpoints expect of an output.
 */
public final class CappedLogFile implements OutputSink {
  static final int HEAD_BYTES = 64 << 20;
  static final int TAIL_BYTES = 4 << 20;

  private final Path path;
  private final PrintStream file;
  private long room;

  /** A ring of the last bytes that came past the cap. */
  private byte[] tail = new byte[0];

  private long pastCap;

  public CappedLogFile(Path path) throws IOException {
    this.path = path;
    // A PrintStream swallows errors, so a full disk doesn't leave the solver stuck on its pipe.
    this.file = new PrintStream(Files.newOutputStream(path, CREATE, APPEND), false, UTF_8);
    this.room = Math.max(0, HEAD_BYTES - Files.size(path));
  }

  @Override
  public synchronized void write(byte[] bytes, int count) {
    int fits = (int) Math.min(count, room);
    file.write(bytes, 0, fits);
    room -= fits;
    if (fits < count && tail.length == 0) {
      tail = new byte[TAIL_BYTES];
      PodLog.note(
          ("%s has reached %d MiB, and gets only the last %d MiB of each attempt from here on. To"
                  + " keep all output, have the solver write it to a file.")
              .formatted(path.getFileName(), HEAD_BYTES >> 20, TAIL_BYTES >> 20));
    }
    for (int i = fits; i < count; i++) {
      tail[(int) (pastCap++ % TAIL_BYTES)] = bytes[i];
    }
  }

  @Override
  public synchronized void close() {
    int end = (int) (pastCap % TAIL_BYTES);
    if (pastCap > TAIL_BYTES) {
      file.print("\nnightgrid: " + (pastCap - TAIL_BYTES) + " bytes are left out here.\n");
    }
    if (pastCap >= TAIL_BYTES) {
      file.write(tail, end, TAIL_BYTES - end);
    }
    file.write(tail, 0, end);
    file.close();
  }
}
