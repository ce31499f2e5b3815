package io.nightgrid.order;

import java.time.Duration;

/**
 * When an attempt may use the store.
 *
 * @param every the time between running restarts
 * @param slotLength the time allowed for one checkpoint, and so for leaving once asked to stop
 */
public record CheckpointOrder(Duration every, Duration slotLength) {}
