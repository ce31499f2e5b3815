package io.nightgrid.protocol.order;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A DynaJob's {@code command}, field for field. The job's schema describes them.
 *
 * @param proxy the path of a credential, never its content: an order can be read in its pod's spec
 */
public record CommandOrder(
    @Nullable String program,
    @Nullable String script,
    @Nullable String loginShell,
    @Nullable String workingDirectory,
    @Nullable Integer timeLimitSeconds,
    @Nullable String stdin,
    @Nullable Stream stdout,
    @Nullable Stream stderr,
    List<Transfer> stageIn,
    List<Transfer> stageOut,
    @Nullable String proxy,
    @Nullable ScriptFile scriptFile,
    @Nullable BatchSystem batchSystem,
    @Nullable Integer cpusPerTask,
    @Nullable String environmentSecret,
    Map<String, Long> resourceLimits) {
  public CommandOrder {
    resourceLimits = Map.copyOf(requireNonNullElse(resourceLimits, Map.of()));
    stageIn = List.copyOf(stageIn);
    stageOut = List.copyOf(stageOut);
  }

  /** The batch system whose variables the program gets. */
  public enum BatchSystem {
    @JsonProperty("LSF")
    LSF,
    @JsonProperty("Slurm")
    SLURM
  }

  /** A script in a file, whose path is relative to the job's folder. */
  public record ScriptFile(String path, String sha256) {}

  /** The file that gets a standard stream. */
  public record Stream(String path, boolean append) {}

  /** A file or folder to copy. */
  public record Transfer(String from, String to, boolean append) {}
}
