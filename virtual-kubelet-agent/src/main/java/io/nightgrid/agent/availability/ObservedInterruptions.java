package io.nightgrid.agent.availability;

import java.time.Duration;
import java.time.Instant;

/**
 * Makes a desktop that is observed report what a lent one would. Whatever would have ended a job
 * counts toward the back-off, and stays on the Node until the operator is sure to have counted it.
 */
public final class ObservedInterruptions {
  /** As long as a desktop rests after an eviction, and as two of the operator's usage samples. */
  private static final Duration MIN_REPORT_TIME = Duration.ofSeconds(10);

  private final EvictionBackoff backoff;
  private boolean wouldRunJob;
  private HostAvailability cause = HostAvailability.IDLE;
  private Instant interruptedAt = Instant.EPOCH;

  public ObservedInterruptions(EvictionBackoff backoff) {
    this.backoff = backoff;
  }

  /** Takes each availability in turn, and returns the one to report. */
  public HostAvailability apply(HostAvailability sensed, boolean observed, Instant now) {
    if (observed && wouldRunJob && !sensed.isIdle()) {
      backoff.record(sensed.evictionReason(), sensed.message(), now);
      cause = sensed;
      interruptedAt = now;
    }
    boolean stillReported =
        observed && Duration.between(interruptedAt, now).abs().compareTo(MIN_REPORT_TIME) < 0;
    wouldRunJob = observed && sensed.isIdle() && !stillReported;
    return stillReported && sensed.isIdle() ? cause : sensed;
  }

  /** Says whether a job could be here now, had the desktop been lent. */
  public boolean wouldRunJob() {
    return wouldRunJob;
  }
}
