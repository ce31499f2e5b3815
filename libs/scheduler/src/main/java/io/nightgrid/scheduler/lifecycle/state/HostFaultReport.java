package io.nightgrid.scheduler.lifecycle.state;

import io.nightgrid.scheduler.model.job.HostLack;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a job's attempts have found one host to lack.
 *
 * @param at when that was last found
 * @param count how many attempts have found it since the host's agent started
 * @param agentStartId null on a real kubelet
 * @param othersHadIt whether the leader of that gang had it, so that the job can't be at fault
 */
public record HostFaultReport(
    String host,
    HostLack lack,
    Instant at,
    int count,
    @Nullable String agentStartId,
    boolean othersHadIt) {}
