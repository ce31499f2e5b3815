package io.nightgrid.bridge.config;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.nightgrid.common.DurationParser;
import io.nightgrid.storage.files.FileSystemUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The settings that the bridge and {@code nightgrid run} share. {@code bridge.yaml} describes them.
 *
 * @param users empty for all
 * @param accounts empty for all
 */
public record BridgeConfig(
    String system,
    String gateway,
    List<String> partitions,
    List<String> users,
    List<String> accounts,
    int maxJobs,
    String namespace,
    Path socket,
    Path solvers,
    String metrics,
    Times times) {

  private static final String FILE_VARIABLE = "NIGHTGRID_BRIDGE_CONFIG";
  private static final String WORD = "[\\w.@$][-\\w.@$]*";

  /** The settings that are durations. */
  public record Times(
      Duration minWait,
      Duration minRun,
      Duration interval,
      Duration startTimeout,
      Duration stopMargin,
      Duration retryAfter,
      Duration checkpointEvery) {}

  public static BridgeConfig read(Map<String, String> environment) {
    Path file = Path.of(environment.getOrDefault(FILE_VARIABLE, "/etc/nightgrid/bridge.yaml"));
    try {
      return parse(file.toString(), Files.readString(file));
    } catch (IOException e) {
      throw new BridgeException(
          "%s can't be read (%s). Install it, or name another in %s."
              .formatted(file, FileSystemUtil.describe(e), FILE_VARIABLE),
          e);
    }
  }

  public static BridgeConfig parse(String file, String text) {
    var keys = new Settings(file, text);
    var config =
        new BridgeConfig(
            keys.text("system", "slurm", "(?i)slurm|lsf", "slurm or lsf").toLowerCase(Locale.ROOT),
            keys.text("gateway", "nightgrid", WORD, "the name of a partition or queue"),
            keys.words("partitions"),
            keys.words("users"),
            keys.words("accounts"),
            Integer.parseInt(keys.text("maxJobs", "50", "\\d{1,4}", "a number up to 9999")),
            keys.text("namespace", "nightgrid-batch", "[-a-z0-9]{1,63}", "a namespace's name"),
            Path.of(
                keys.text(
                    "socket",
                    "/run/nightgrid-bridge/socket",
                    "/.{1,100}",
                    "a short absolute path")),
            Path.of(keys.text("solvers", "", "/.+", "an absolute path that every node can read")),
            keys.text(
                "metrics",
                "127.0.0.1:9465",
                "\\S+:([1-5]?\\d{1,4}|6[0-4]\\d{3})",
                "an address and a port"),
            new Times(
                keys.time("minWait", "30m"),
                keys.time("minRun", "1h"),
                keys.time("interval", "10s"),
                keys.time("startTimeout", "5m"),
                keys.time("stopMargin", "15m"),
                keys.time("retryAfter", "2h"),
                keys.time("checkpointEvery", "20m")));
    keys.rejectUnknownKeys();
    if (config.partitions.isEmpty() || config.partitions.contains(config.gateway)) {
      throw new BridgeException(
          file + ": List in partitions those to borrow from, without the gateway's.");
    }
    return config;
  }

  /** The file's keys, which match in any letter case. */
  private static final class Settings {
    private final String file;
    private final Map<String, JsonNode> unread = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Settings(String file, String text) {
      this.file = file;
      try {
        readAsTyped(text).forEachEntry(this::add);
      } catch (JsonProcessingException e) {
        throw new BridgeException(
            "%s is not valid YAML. Correct it: %s".formatted(file, e.getOriginalMessage()), e);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** Keeps every value as text, because YAML would turn the account 0123 into the number 83. */
    private static JsonNode readAsTyped(String text) throws IOException {
      var yaml = new YAMLMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
      try (JsonParser in = yaml.createParser(text);
          var out = new TokenBuffer(in)) {
        while (in.nextToken() != null) {
          if (in.currentToken().isNumeric() || in.currentToken().isBoolean()) {
            out.writeString(in.getText());
          } else {
            out.copyCurrentEvent(in);
          }
        }
        return Objects.requireNonNullElse(yaml.readTree(out.asParser()), yaml.missingNode());
      }
    }

    private void add(String key, JsonNode value) {
      if (unread.put(key, value) != null) {
        throw new BridgeException("%s sets %s twice. Remove one.".formatted(file, key));
      }
    }

    String text(String key, String defaultValue, String regex, String expected) {
      JsonNode value = unread.remove(key);
      return checked(
          key, value == null || value.isNull() ? defaultValue : value.asText(), regex, expected);
    }

    List<String> words(String key) {
      JsonNode value = unread.remove(key);
      if (value == null || value.isNull()) {
        return List.of();
      }
      return (value.isArray() ? value.valueStream() : Stream.of(value))
          .map(word -> checked(key, word.asText(), WORD, "a list of names, such as [a, b]"))
          .toList();
    }

    Duration time(String key, String defaultValue) {
      String regex = "(?=.*[1-9])(\\d{1,4}h)?(\\d{1,4}m)?(\\d{1,4}s)?";
      return DurationParser.parse(text(key, defaultValue, regex, "a time such as 90s or 1h30m"));
    }

    void rejectUnknownKeys() {
      if (!unread.isEmpty()) {
        throw new BridgeException(
            "%s has no setting %s. Correct or remove it.".formatted(file, unread.keySet()));
      }
    }

    private String checked(String key, String value, String regex, String expected) {
      if (!value.matches(regex)) {
        throw new BridgeException(
            "%s: %s can't be \"%s\". Give %s.".formatted(file, key, value, expected));
      }
      return value;
    }
  }
}
