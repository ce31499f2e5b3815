package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.protocol.report.AttemptProgress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a job beside its stored state.
 *
 * @param savesItself whether its checkpoint mode is Self
 * @param edited whether the spec has changed since the state was stored
 * @param verdict the planner's latest, which may be about an earlier state
 * @param pods those of all attempts, including ones that are only remembered
 * @param progress the active attempt's latest answer to a poll
 * @param refusal why the active attempt's pods can't be made
 * @param origin set while the job is to restart from another, and isn't tied to it yet
 */
public record Observation(
    JobId job,
    Requests requests,
    boolean savesItself,
    boolean edited,
    @Nullable Verdict verdict,
    List<GangPod> pods,
    @Nullable AttemptProgress progress,
    @Nullable String refusal,
    @Nullable Origin origin) {}
