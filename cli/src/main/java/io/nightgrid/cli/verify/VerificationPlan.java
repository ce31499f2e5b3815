package io.nightgrid.cli.verify;

import io.nightgrid.cli.command.CommandException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to verify, and with which jobs.
 *
 * @param submission the arguments of {@code submit} that both jobs share
 * @param compared the outputs that must be identical; empty to let {@link ResultsComparison} choose
 * @param tolerance how far numbers in text may differ; null for the usual
 */
record VerificationPlan(
    String solver,
    List<String> submission,
    String every,
    List<String> compared,
    @Nullable Double tolerance,
    Instant deadline) {

  VerificationPlan {
    if (tolerance != null && (tolerance.isNaN() || tolerance < 0)) {
      throw CommandException.usage(
          "--tolerance is %s. Give a share of 0 or more, such as 0.001.".formatted(tolerance));
    }
    for (String name : compared) {
      Path path = Path.of(name).normalize();
      if (path.isAbsolute() || path.startsWith("..")) {
        throw CommandException.refused(
            "--compare %s is outside the results, so it would be compared with itself. Name an output, such as binout0000."
                .formatted(name));
      }
    }
  }
}
