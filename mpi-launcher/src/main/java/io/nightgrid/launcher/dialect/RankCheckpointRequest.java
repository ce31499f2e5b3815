package io.nightgrid.launcher.dialect;

import org.jspecify.annotations.Nullable;

/**
 * A request for a checkpoint that every host passes to its own ranks.
 *
 * @param signal a name such as TERM; null for none
 * @param file a file to make in the working directory; null for none
 * @param everyProcess whether processes with no handler for the signal get it too
 * @param needsHandler whether the request waits until every rank has a handler for the signal
 */
public record RankCheckpointRequest(
    @Nullable String signal, @Nullable String file, boolean everyProcess, boolean needsHandler) {}
