package io.nightgrid.protocol.order;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Solver's {@code custom}, field for field. The Solver's schema describes them. */
public record CustomDialectOrder(
    List<String> args,
    @Nullable String before,
    @Nullable String after,
    @Nullable String finished,
    @Nullable String progress,
    @Nullable String rankFiles,
    List<String> libraries,
    @Nullable Checkpoint checkpoint) {

  /** How the solver is asked for a checkpoint, and how it resumes from one. */
  public record Checkpoint(
      String files,
      @Nullable String signal,
      @Nullable String requestFile,
      List<Integer> stoppedExitCodes,
      @Nullable String beforeResume,
      List<String> resumeArgs) {}
}
