package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a job beside its stored state.
 *
 * @param selfCheckpointing whether its checkpoint mode is Self
 * @param edited whether the spec has changed since the state was stored
 * @param decision the planner's latest, which may be about an earlier state
 * @param pods those of all attempts, including ones that are only remembered
 * @param progress the active attempt's latest answer to a poll
 * @param refusal why the active attempt's pods can't be made
 * @param restartSource set while the job is to restart from another, and isn't tied to it yet
 */
public record JobObservation(
    JobId job,
    JobControlFlags controls,
    boolean selfCheckpointing,
    boolean edited,
    @Nullable SchedulingDecision decision,
    List<ObservedGangPod> pods,
    @Nullable AttemptProgress progress,
    @Nullable String refusal,
    @Nullable RestartSource restartSource) {}
