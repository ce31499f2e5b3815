package io.nightgrid.cli.submit.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.batch.ScriptText;
import io.nightgrid.batch.model.BatchJob;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** A batch script as it was read, and the file that it came from. An array's jobs share one. */
public record SubmittedScript(Path file, BatchJob job, ScriptText content) {
  private static final int MAX_TEXT_BYTES = 32_768;

  /** The text of all of a sweep's jobs, since each holds a copy in the cluster's database. */
  private static final long MAX_SWEEP_BYTES = 4 << 20;

  /** Returns the script as text, unless it has to be kept in a file for that many jobs. */
  Optional<String> textFor(int jobs) {
    byte[] bytes = content.bytes();
    if (bytes.length > MAX_TEXT_BYTES || (long) bytes.length * jobs > MAX_SWEEP_BYTES) {
      return Optional.empty();
    }
    String text = new String(bytes, UTF_8);
    // In a run order a control character takes six bytes.
    boolean isPlain = text.chars().noneMatch(c -> c < ' ' && c != '\n' && c != '\t');
    return isPlain && Arrays.equals(text.getBytes(UTF_8), bytes)
        ? Optional.of(text)
        : Optional.empty();
  }
}
