package io.nightgrid.agent.kubeletapi;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends one caller what it asked for of one pod's log. The job's bytes pass unchanged. */
final class PodLogStreamer {
  private static final long POLL_MILLIS = 250;
  private static final int MAX_TIMESTAMP_BYTES = 32;
  private static final Pattern TIMESTAMP = Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z) ");

  private final PodLogOptions options;
  private final OutputStream out;
  private long bytesLeft;

  PodLogStreamer(PodLogOptions options, OutputStream out) {
    this.options = options;
    this.out = out;
    this.bytesLeft = options.limitBytes();
  }

  /** Returns at the log's end, or for a follower at its end once {@code growing} is false. */
  void send(Path file, BooleanSupplier growing) throws IOException, InterruptedException {
    long skip = options.tailLines() == Long.MAX_VALUE ? 0 : count(file) - options.tailLines();
    try (var lines = new RotatingLogReader(file)) {
      boolean more = true;
      while (more && bytesLeft > 0) {
        // Asked before reading, so that a pod's last lines aren't cut off.
        more = options.follow() && growing.getAsBoolean();
        for (Optional<byte[]> line = lines.next(); line.isPresent(); line = lines.next()) {
          if (skip-- <= 0) {
            write(line.get());
          }
        }
        out.flush();
        if (more) {
          Thread.sleep(POLL_MILLIS);
        }
      }
      write(lines.takePartialLine());
    }
  }

  private static long count(Path file) throws IOException {
    try (var lines = new RotatingLogReader(file)) {
      long count = 0;
      while (lines.next().isPresent()) {
        count++;
      }
      return count;
    }
  }

  private void write(byte[] line) throws IOException {
    var head = new String(line, 0, Math.min(line.length, MAX_TIMESTAMP_BYTES), US_ASCII);
    Matcher stamp = TIMESTAMP.matcher(head);
    boolean stamped = stamp.lookingAt();
    if (stamped
        && options.since().isAfter(Instant.MIN)
        && Instant.parse(stamp.group(1)).isBefore(options.since())) {
      return;
    }
    int start = stamped && !options.timestamps() ? stamp.end() : 0;
    int length = (int) Math.min(line.length - start, bytesLeft);
    out.write(line, start, length);
    bytesLeft -= length;
  }
}
