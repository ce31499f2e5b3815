package io.nightgrid.scheduler.lifecycle.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When and why an attempt ended.
 *
 * @param host the host that ended the attempt; null if none did, or the pods no longer show which
 */
public record AttemptTermination(
    Instant at, TerminationReason cause, String message, @Nullable String host) {}
