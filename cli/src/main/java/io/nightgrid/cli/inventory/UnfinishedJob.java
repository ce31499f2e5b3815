package io.nightgrid.cli.inventory;

import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.AttemptTerms;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.common.DurationParser;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.scheduler.model.job.QueueChoice;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A DynaJob that has not ended, as the tables of queues and desktops count it. */
public record UnfinishedJob(DynaJobView job) {
  /** Returns its namespace and name. */
  public String name() {
    return job.namespace() + "/" + job.name();
  }

  /** Returns its virtual organization, or nothing for a local job. */
  public String vo() {
    return job.metadata().label(ApiNames.VO);
  }

  public int ranks() {
    return job.spec().ranks();
  }

  public boolean running() {
    return job.status().attempt() != null;
  }

  public boolean waiting() {
    return job.phase().equals("Pending");
  }

  /**
   * Returns whether the job waits only for hosts or its queue, and not for a person or another job.
   */
  public boolean waitsForCapacity() {
    String reason = job.reason();
    return waiting()
        && !reason.equals("SweepFull")
        && !reason.equals("AwaitingDump")
        && ApiValueFormat.parse(WaitReason.class, reason)
            .filter(WaitReason::needsIntervention)
            .isEmpty();
  }

  /** Returns when the job was submitted or, if it has run, when it last left its hosts. */
  public Instant waitingSince() {
    return job.lastEndedAttempt()
        .flatMap(attempt -> ApiJson.instant(attempt.endedAt()))
        .orElseGet(() -> Instant.parse(job.metadata().creationTimestamp()));
  }

  /** Returns the earliest time at which a running job is expected to leave its hosts. */
  public Optional<Instant> expectedEnd() {
    Optional<Attempt> attempt = Optional.ofNullable(job.status().attempt());
    return Stream.of(
            Optional.ofNullable(job.status().estimatedFinish()),
            attempt.map(Attempt::terms).map(AttemptTerms::expectedEnd),
            attempt.map(Attempt::stopAt))
        .flatMap(time -> time.flatMap(ApiJson::instant).stream())
        .min(Instant::compareTo);
  }

  public Map<String, Integer> ranksByHost() {
    var ranks = new HashMap<String, Integer>();
    Stream.ofNullable(job.status().attempt())
        .flatMap(attempt -> attempt.hosts().stream())
        .forEach(host -> ranks.put(host.node(), host.ranks()));
    return ranks;
  }

  /** Returns the name of the queue that the job runs in, or that the planner chooses for it. */
  public String queue(List<QueueRules> queues) {
    if (running()) {
      return Objects.toString(job.status().queueName(), "");
    }
    DynaJobSpec spec = job.spec();
    String named = spec.queueName();
    if (named != null) {
      return QueueChoice.named(queues, named).map(QueueRules::name).orElse(named);
    }
    Duration runTime = spec.runTime() == null ? null : DurationParser.parse(spec.runTime());
    Duration cpuTime = spec.cpuTime() == null ? null : DurationParser.parse(spec.cpuTime());
    return QueueChoice.fitting(queues, QueueChoice.cpuTime(cpuTime, runTime, ranks()), runTime)
        .map(QueueRules::name)
        .orElse("");
  }
}
