package io.nightgrid.launcher.dialect;

import java.time.Duration;

/**
 * An error that one rank wrote in its own log.
 *
 * @param detailed false where the rank only repeats that the run has failed
 * @param ago since the log was last written; hosts' clocks need not agree on this
 */
public record RankError(
    int rank, String node, String text, boolean detailed, boolean aboutLicense, Duration ago) {}
