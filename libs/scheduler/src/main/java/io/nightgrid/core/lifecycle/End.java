package io.nightgrid.core.lifecycle;

import java.time.Instant;

/** When and why an attempt ended. */
public record End(Instant at, Ending cause, String message) {}
