package io.nightgrid.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The kubectl that started this plugin, so every way of logging in that it knows works here. */
public interface Kubectl {
  /** Runs a verb with the given standard input, and returns what it prints. */
  String run(String input, String verb, String... arguments);

  /** Returns what the verb prints as JSON, which is a missing node if it prints nothing. */
  default JsonNode json(String input, String verb, String... arguments) {
    var all = new ArrayList<>(List.of(arguments));
    all.add(all.contains("--") ? all.indexOf("--") : all.size(), "--output=json");
    try {
      return new ObjectMapper().readTree(run(input, verb, all.toArray(String[]::new)));
    } catch (IOException e) {
      throw new CommandException(Exit.UNAVAILABLE, "kubectl " + verb + " printed no JSON.", e);
    }
  }

  static Kubectl onPath(@Nullable String context, @Nullable String namespace) {
    return (input, verb, arguments) -> {
      var command = new ArrayList<>(List.of("kubectl", verb, "--request-timeout=60s"));
      if (context != null) {
        command.add("--context=" + context);
      }
      if (namespace != null) {
        command.add("--namespace=" + namespace);
      }
      command.addAll(List.of(arguments));
      return execute(command, verb, input);
    };
  }

  private static String execute(List<String> command, String verb, String input) {
    try {
      Process process = new ProcessBuilder(command).start();
      CompletableFuture<String> errors =
          CompletableFuture.supplyAsync(
              () -> process.errorReader(UTF_8).lines().collect(joining(" ")));
      try (OutputStream in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        boolean refused = errors.join().matches(".*(Error from server|is invalid).*");
        throw new CommandException(
            refused ? Exit.REFUSED : Exit.UNAVAILABLE,
            "kubectl %s failed. %s".formatted(verb, errors.join()));
      }
      return output;
    } catch (IOException e) {
      throw new CommandException(
          Exit.UNAVAILABLE,
          "kubectl can't be run (%s). Put it on PATH.".formatted(e.getMessage()),
          e);
    }
  }
}
