package io.nightgrid.scheduler.lifecycle.state;

import java.time.Instant;

/** When and why an attempt ended. */
public record AttemptTermination(Instant at, TerminationReason cause, String message) {}
