package io.nightgrid.agent.platform.linux.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.agent.platform.PodInspector;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one pod's log, in the form that {@link PodInspector#logFile} describes. */
final class PodLogWriter {
  private static final Logger LOG = LoggerFactory.getLogger(PodLogWriter.class);
  private static final long MAX_FILE_BYTES = 5L << 20;
  private static final int MAX_LINE_BYTES = 16 << 10;
  private static final int MAX_QUOTED = 300;

  private final Path file;
  private final long user;
  private volatile String lastLine = "";

  PodLogWriter(Path file, long user) {
    this.file = file;
    this.user = user;
  }

  /** Copies the output until it ends. A full disk loses output, but never blocks the writer. */
  void record(InputStream output) {
    lastLine = "";
    var line = new ByteArrayOutputStream();
    try (var in = new BufferedInputStream(output)) {
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (next != '\n') {
          line.write(next);
        }
        if (next == '\n' || line.size() == MAX_LINE_BYTES) {
          append(line.toString(UTF_8));
          line.reset();
        }
      }
    } catch (IOException e) {
      LOG.debug("The output for {} broke off", file, e);
    }
    if (line.size() > 0) {
      append(line.toString(UTF_8));
    }
  }

  /** Returns the start of the last line that was recorded, for quoting in a message. */
  String lastLine() {
    String line = lastLine;
    return line.substring(0, Math.min(MAX_QUOTED, line.length()));
  }

  synchronized void append(String line) {
    lastLine = line;
    byte[] bytes = (Instant.now() + " " + line + "\n").getBytes(UTF_8);
    try {
      if (file.toFile().length() + bytes.length > MAX_FILE_BYTES) {
        Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
      }
      if (!file.toFile().exists()) {
        create();
      }
      Files.write(file, bytes, StandardOpenOption.APPEND);
    } catch (IOException e) {
      LOG.debug("{} can't be written", file, e);
    }
  }

  private void create() throws IOException {
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    if (ProcfsReader.ownUser() == 0) {
      Files.setAttribute(file, "unix:uid", (int) user);
    }
  }
}
