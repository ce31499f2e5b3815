package io.nightgrid.launcher.task;

import org.jspecify.annotations.Nullable;

/**
 * Shell text for one host of the gang.
 *
 * @param caller the context of the process that asked for it; null for the host's own
 */
public record Task(int host, String text, boolean isMpiDaemon, @Nullable ProcessContext caller) {}
