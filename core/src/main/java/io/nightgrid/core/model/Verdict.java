package io.nightgrid.core.model;

import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the planner has decided about one job. */
public sealed interface Verdict {
  /** Start attempt number {@code attempt} with this solver, on these hosts. */
  record Start(int attempt, String solver, Placement placement) implements Verdict {}

  /** Wait. The message holds nothing that changes as other jobs come and go. */
  record Wait(WaitReason reason, String message) implements Verdict {}

  /**
   * How things stand for an attempt that is under way.
   *
   * @param closes when the first of its desktops closes, which may be past; null if it has none
   */
  record Continue(int attempt, @Nullable Instant closes, Set<String> lostHosts) implements Verdict {
    public Continue {
      lostHosts = Set.copyOf(lostHosts);
    }
  }
}
