package io.nightgrid.scheduler.lifecycle.state;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry in a job's history. {@code savedUpTo} is the position of its last checkpoint. */
public record EndedAttempt(
    int number,
    List<String> hosts,
    @Nullable String pool,
    Instant placedAt,
    AttemptTermination end,
    @Nullable String resumedFrom,
    @Nullable String savedUpTo) {}
