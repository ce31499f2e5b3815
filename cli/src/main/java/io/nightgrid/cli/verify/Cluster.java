package io.nightgrid.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.names.PodKeys;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The cluster, by way of the kubectl that started this plugin. */
record Cluster(@Nullable String context, @Nullable String namespace) {
  private static final ObjectMapper JSON = new ObjectMapper();

  JsonNode get(String kind, String name) {
    String text = kubectl("", "get", "--output=json", "--", kind + ".nightgrid.io", name);
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new CommandException(Exit.UNAVAILABLE, "kubectl printed no JSON for " + name + ".", e);
    }
  }

  /** Creates a job, and returns its UID. */
  String create(Map<String, Object> job) {
    String manifest = JSON.valueToTree(job).toString();
    return kubectl(manifest, "create", "--filename=-", "--output=jsonpath={.metadata.uid}").strip();
  }

  void patch(String job, Map<String, Object> spec) {
    String patch = JSON.valueToTree(Map.of("spec", spec)).toString();
    kubectl("", "patch", "dynajobs.nightgrid.io", job, "--type=merge", "--patch=" + patch);
  }

  /** Kills a job's pods with no time for a checkpoint, as an owner's return does. */
  void killPods(String jobUid) {
    String selector = "--selector=" + PodKeys.JOB_UID + "=" + jobUid;
    kubectl("", "delete", "pods", selector, "--grace-period=0", "--force", "--wait=false");
  }

  void delete(String job) {
    kubectl("", "delete", "dynajobs.nightgrid.io", job, "--ignore-not-found", "--wait=false");
  }

  private String kubectl(String input, String... arguments) {
    var command = new ArrayList<>(List.of("kubectl", "--request-timeout=60s"));
    Optional.ofNullable(context).ifPresent(name -> command.add("--context=" + name));
    Optional.ofNullable(namespace).ifPresent(name -> command.add("--namespace=" + name));
    command.addAll(List.of(arguments));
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
            "kubectl %s failed. %s".formatted(arguments[0], errors.join()));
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
