package io.nightgrid.protocol.order;

import java.util.List;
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
    @Nullable String proxy) {
  public CommandOrder {
    stageIn = List.copyOf(stageIn);
    stageOut = List.copyOf(stageOut);
  }

  /** The file that gets a standard stream. */
  public record Stream(String path, boolean append) {}

  /** A file or folder to copy. */
  public record Transfer(String from, String to, boolean append) {}
}
