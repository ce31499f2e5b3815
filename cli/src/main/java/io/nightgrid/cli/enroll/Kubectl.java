package io.nightgrid.cli.enroll;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kubectl that started this plugin, so every way of logging in that it knows works here. */
interface Kubectl {
  /** Returns what the command prints as JSON, which is a missing node if it prints nothing. */
  JsonNode json(String input, String... arguments);

  static Kubectl onPath(@Nullable String context) {
    return (input, arguments) -> {
      var command = new ArrayList<>(List.of("kubectl", "--output=json"));
      command.addAll(1, List.of(arguments));
      if (context != null) {
        command.add("--context=" + context);
      }
      try {
        return run(command, input);
      } catch (IOException e) {
        throw new CommandException(
            Exit.UNAVAILABLE,
            "kubectl can't be run (%s). Put it on PATH.".formatted(e.getMessage()),
            e);
      }
    };
  }

  private static JsonNode run(List<String> command, String input) throws IOException {
    Process process = new ProcessBuilder(command).start();
    var errors =
        CompletableFuture.supplyAsync(
            () -> process.errorReader(UTF_8).lines().collect(Collectors.joining(" ")));
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    byte[] output = process.getInputStream().readAllBytes();
    if (process.onExit().join().exitValue() != 0) {
      throw new CommandException(
          errors.join().contains("Error from server") ? Exit.REFUSED : Exit.UNAVAILABLE,
          "%s failed, and enrolling needs a cluster administrator's access. %s"
              .formatted(String.join(" ", command), errors.join()));
    }
    return new ObjectMapper().readTree(output);
  }
}
