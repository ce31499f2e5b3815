package io.nightgrid.scheduler.lifecycle.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When and why an attempt ended, and the host that ended it if the pods show one. */
public record AttemptTermination(
    Instant at, TerminationReason cause, String message, @Nullable String host) {}
