package io.nightgrid.protocol.report;

import java.time.Duration;
import java.time.Instant;

/**
 * A checkpoint that has been committed to the store.
 *
 * @param number its manifest's number, which rises over the job's whole life, with gaps
 * @param attempt the attempt that committed it
 * @param position how far the solver had come, in the solver's terms, such as "step 1500"
 * @param took the time spent copying and committing it
 */
public record CheckpointReport(
    int number, int attempt, Instant committedAt, String position, long bytes, Duration took) {}
