package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.JobNeeds;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a job beside its stored state.
 *
 * @param selfCheckpointing whether the job's checkpoint mode is Self
 * @param edited whether the spec has changed since the state was stored
 * @param decision the scheduler's latest decision, which may be about an earlier state
 * @param pods the pods of all attempts, including recently deleted ones
 * @param progress the active attempt's latest answer to a poll
 * @param refusal why the active attempt's pods can't be made
 * @param restartSource set while the job is to restart from another job and has not been bound to
 *     it
 * @param dependenciesMet the keys of those of its dependencies that are known to be met
 * @param agentStartIds by host, for the hosts of an attempt of which a pod has ended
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
    @Nullable RestartSource restartSource,
    JobNeeds needs,
    Set<String> dependenciesMet,
    Map<String, String> agentStartIds) {}
