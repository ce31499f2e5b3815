package io.nightgrid.protocol.order;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.protocol.wire.CompressedJson;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The variables with which a batch job was submitted, exported shell functions included. They are
 * kept in a Secret, compressed and cut into values that are short enough to be variables.
 *
 * @param variables with one character for each byte, since a value may be in any encoding
 */
public record SubmitterEnvironment(int version, Map<String, String> variables) {
  public static final int VERSION = 1;

  /** The keys that the Secret may have, in the order in which their values are joined. */
  public static final List<String> KEYS = IntStream.range(0, 8).mapToObj(n -> "env-" + n).toList();

  /** What describes the submitter's host, terminal or login session. */
  private static final Pattern OF_THE_SESSION =
      Pattern.compile(
          "_|PWD|OLDPWD|SHLVL|HOST|HOSTNAME|TMPDIR|TMP|TEMP|TERM|TERMCAP|COLUMNS|LINES|TMUX(_PANE)?"
              + "|STY|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|WINDOWID|SESSION_MANAGER|KRB5CCNAME"
              + "|GPG_AGENT_INFO|GPG_TTY|INVOCATION_ID|JOURNAL_STREAM|CUDA_VISIBLE_DEVICES"
              + "|SSH_\\w+|DBUS_\\w+|XDG_(RUNTIME_DIR|VTNR|SEAT\\w*|SESSION_\\w+)");

  /** What describes another job, inside which this one was submitted. */
  private static final Pattern OF_AN_OUTER_JOB =
      Pattern.compile(
          "(NIGHTGRID|SLURM|SLURMD|LSB|PBS|PMI|PMIX|OMPI_COMM_WORLD|OMPI_MCA_(orte|ess))_\\w+"
              + "|LS_(SUBCWD|EXECCWD|JOBPID)");

  public SubmitterEnvironment {
    variables = Map.copyOf(variables);
  }

  /**
   * Keeps the variables that still mean something on another host.
   *
   * @param environ entries of the form NAME=VALUE, with a NUL after or between them
   */
  public static SubmitterEnvironment of(byte[] environ) {
    var kept = new TreeMap<String, String>();
    for (String entry : new String(environ, ISO_8859_1).split("\0", -1)) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        kept.put(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    kept.keySet()
        .removeIf(OF_THE_SESSION.asMatchPredicate().or(OF_AN_OUTER_JOB.asMatchPredicate()));
    return new SubmitterEnvironment(VERSION, kept);
  }

  /** Returns the Secret's {@code stringData}. */
  public Map<String, String> toSecretData() throws WireFormatException {
    String packed = CompressedJson.compress(this);
    int size = OrderSecretVariables.MAX_VALUE_BYTES;
    if (packed.length() > size * KEYS.size()) {
      throw new WireFormatException(
          "The environment takes %d KiB when compressed, and may take %d. Unset its largest variables."
              .formatted(packed.length() / 1024, size * KEYS.size() / 1024));
    }
    var data = new TreeMap<String, String>();
    for (int start = 0; start < packed.length(); start += size) {
      int end = Math.min(start + size, packed.length());
      data.put(KEYS.get(start / size), packed.substring(start, end));
    }
    return data;
  }

  /** Reads it from a launcher's variables; empty if the Secret has not arrived. */
  public static Optional<SubmitterEnvironment> read(Map<String, String> launcherVariables)
      throws WireFormatException {
    String packed =
        KEYS.stream()
            .map(key -> launcherVariables.get(OrderSecretVariables.environmentVariable(key)))
            .filter(Objects::nonNull)
            .collect(Collectors.joining());
    if (packed.isEmpty()) {
      return Optional.empty();
    }
    String json = CompressedJson.decompress(packed);
    return Optional.of(VersionedJson.read(json, SubmitterEnvironment.class, VERSION));
  }

  @Override
  public String toString() {
    return "SubmitterEnvironment[hidden]";
  }
}
