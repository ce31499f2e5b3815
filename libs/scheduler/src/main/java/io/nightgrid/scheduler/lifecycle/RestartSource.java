package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.scheduler.model.job.WaitReason;
import org.jspecify.annotations.Nullable;

/** How things stand with the job whose last dump another is to start from. */
public sealed interface RestartSource {

  /** It has a dump, which ties the new job to this Solver. */
  record Ready(String uid, String solver, @Nullable String machineType) implements RestartSource {}

  /** It has no dump now, and may get one. */
  record Awaited(WaitReason reason, String message) implements RestartSource {}

  /** No dump of it can ever serve. */
  record Refused(String message) implements RestartSource {}
}
