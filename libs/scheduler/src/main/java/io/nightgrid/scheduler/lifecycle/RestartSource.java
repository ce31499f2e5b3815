package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.scheduler.model.job.WaitReason;
import org.jspecify.annotations.Nullable;

/** The state of the job whose last dump another job is to start from. */
public sealed interface RestartSource {

  /** The source has a dump, which binds the new job to this Solver. */
  record Ready(String uid, String solver, @Nullable String machineType) implements RestartSource {}

  /** The source has no dump now, and may get one. */
  record Awaited(WaitReason reason, String message) implements RestartSource {}

  /** No dump of the source can ever be used. */
  record Refused(String message) implements RestartSource {}
}
