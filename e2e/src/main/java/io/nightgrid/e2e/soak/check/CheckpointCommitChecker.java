package io.nightgrid.e2e.soak.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.function.Uncheck;

/**
 * Checks the checkpoint manifests on the file server's own disk, with none of the launcher's code.
 */
final class CheckpointCommitChecker {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern STEP = Pattern.compile("(?:step|cycle) (\\d+)");
  private static final Pattern HOST = Pattern.compile("host-\\d+");

  /** The outputs of the solvers whose dumps name no step. They only grow. */
  private static final Pattern GROWING_OUTPUT = Pattern.compile(".*(md\\.xtc|rows)");

  private final Path exports;
  private final ViolationLog violations;
  private final Map<Path, String> firstSeen = new HashMap<>();
  private final Set<Path> removedStores = new HashSet<>();
  private final Map<String, Path> storeByUid = new HashMap<>();

  CheckpointCommitChecker(Path exports, ViolationLog violations) {
    this.exports = exports;
    this.violations = violations;
  }

  /** Has what is in a job's store now count for nothing, since its engineer is removing it. */
  synchronized void expectRemoval(String job) {
    children(exports.resolve(job).resolve(".nightgrid")).forEach(removedStores::add);
  }

  synchronized void check() {
    children(exports)
        .flatMap(job -> children(job.resolve(".nightgrid")))
        .filter(store -> !isCopy(store))
        .forEach(this::checkStore);
  }

  /** A copied folder holds the stores of the original, as they were while cp ran. */
  private boolean isCopy(Path store) {
    return !storeByUid.computeIfAbsent(nameOf(store), uid -> store).equals(store);
  }

  private void checkStore(Path store) {
    boolean removed = removedStores.contains(store);
    int attempt = 0;
    long saved = 0;
    for (Path file : children(store.resolve("manifests")).toList()) {
      String text = nameOf(file).matches("\\d+\\.json") ? read(file) : "";
      if (text.isEmpty()) {
        continue;
      }
      JsonNode manifest = Uncheck.get(() -> JSON.readTree(text));
      String name = exports.relativize(file).toString();
      if (!removed && !firstSeen.computeIfAbsent(file, unseen -> text).equals(text)) {
        violations.add(CheckedPromise.ONE_ATTEMPT_COMMITS, name + " was rewritten");
      }
      if (manifest.path("attempt").asInt() < attempt) {
        violations.add(CheckedPromise.ONE_ATTEMPT_COMMITS, name + " is by a superseded attempt");
      }
      attempt = Math.max(attempt, manifest.path("attempt").asInt());
      if (!removed && manifest.path("kind").asText().matches("(PEER_)?CHECKPOINT")) {
        saved = checkProgress(manifest, saved, store, name);
      }
    }
  }

  /** Returns how much work is in the store with this checkpoint. */
  private long checkProgress(JsonNode checkpoint, long saved, Path store, String name) {
    long reached = progressOf(checkpoint).orElse(saved);
    if (reached < saved) {
      violations.add(CheckedPromise.NO_WORK_LOST, name + " is behind an earlier checkpoint");
    }
    return isInStore(checkpoint, store.resolve("flushed")) ? reached : saved;
  }

  private static OptionalLong progressOf(JsonNode checkpoint) {
    Matcher step = STEP.matcher(checkpoint.path("dump").path("position").asText());
    return step.find()
        ? OptionalLong.of(Long.parseLong(step.group(1)))
        : filesOf(checkpoint)
            .filter(file -> GROWING_OUTPUT.matcher(file.path("path").asText()).matches())
            .mapToLong(file -> file.path("digest").path("size").asLong())
            .max();
  }

  /** A peer checkpoint is in the store once each host's share of its dump has been flushed. */
  private static boolean isInStore(JsonNode checkpoint, Path flushed) {
    Path markers =
        flushed.resolve(
            "attempt-%d/%06d"
                .formatted(checkpoint.path("attempt").asInt(), checkpoint.path("number").asInt()));
    return checkpoint.path("kind").asText().equals("CHECKPOINT")
        || filesOf(checkpoint)
            .filter(file -> file.path("role").asText().equals("DUMP"))
            .flatMap(file -> HOST.matcher(file.path("key").asText()).results().limit(1))
            .allMatch(host -> Files.exists(markers.resolve(host.group())));
  }

  private static Stream<JsonNode> filesOf(JsonNode checkpoint) {
    return StreamSupport.stream(checkpoint.path("snapshot").path("files").spliterator(), false);
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }

  /** Returns nothing for a file that has just been removed. */
  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException removed) {
      return "";
    }
  }

  private static Stream<Path> children(Path folder) {
    return Stream.ofNullable(folder.toFile().list())
        .flatMap(Stream::of)
        .sorted()
        .map(folder::resolve);
  }
}
