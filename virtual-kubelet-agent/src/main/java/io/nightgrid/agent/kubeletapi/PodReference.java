package io.nightgrid.agent.kubeletapi;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A pod that is bound to this node.
 *
 * @param startedAt null while its status says that it is Pending
 */
public record PodReference(
    String uid, String namespace, String name, @Nullable Instant startedAt) {}
