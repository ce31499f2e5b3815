package io.nightgrid.cli.verify;

import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What to verify, and with which jobs.
 *
 * @param deck absolute
 * @param compared the outputs that must be identical; empty to let {@link Comparison} choose
 */
record Plan(
    String solver,
    Path deck,
    int ranks,
    long user,
    long group,
    List<String> args,
    String every,
    List<String> compared,
    Instant deadline) {

  Plan {
    for (String name : compared) {
      Path path = Path.of(name).normalize();
      if (path.isAbsolute() || path.startsWith("..")) {
        throw new CommandException(
            Exit.REFUSED,
            "--compare %s is outside the results, so it would be compared with itself. Name an output, such as binout0000."
                .formatted(name));
      }
    }
  }

  Path folder() {
    return Objects.requireNonNull(deck.getParent());
  }

  /** Returns a job that takes no checkpoint but its early first one, until it is told otherwise. */
  Map<String, Object> job(String name) {
    return Map.of(
        "apiVersion",
        "nightgrid.io/v1alpha1",
        "kind",
        "DynaJob",
        "metadata",
        Map.of("name", name),
        "spec",
        Map.of(
            "solverName", solver,
            "storage", Map.of("path", folder().toString()),
            "input", String.valueOf(deck.getFileName()),
            "runAs", Map.of("user", user, "group", group),
            "ranks", ranks,
            "args", args,
            "checkpoint", Map.of("every", "24h")));
  }
}
