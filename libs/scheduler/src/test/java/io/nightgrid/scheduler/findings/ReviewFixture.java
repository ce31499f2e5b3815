package io.nightgrid.scheduler.findings;

import io.nightgrid.scheduler.lifecycle.JobFixture;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.HostFaultReport;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.job.JobDependency;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.JobNeeds;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jobs under review. Each is younger than those before it. */
final class ReviewFixture {
  private static final Duration TWO = Duration.ofMinutes(2);
  private static final SchedulerTimings TIMING = new SchedulerTimings(TWO, TWO, TWO, TWO, TWO);

  final Map<String, Job> jobs = new LinkedHashMap<>();
  final Map<String, String> startIds = new HashMap<>();
  Instant now = JobFixture.START;
  private JobReview last = JobReview.NONE;

  Job job(String name) {
    return jobs.computeIfAbsent(name, Job::new);
  }

  JobReview review() {
    List<KnownJob> known = jobs.values().stream().map(Job::known).toList();
    last = last.next(known, "dyna", startIds::get, TIMING, now);
    return last;
  }

  SchedulingDecision.@Nullable Wait hold(String name) {
    return review().findings().holds().get(job(name).id());
  }

  /** One job, which waits until the test says otherwise. */
  final class Job {
    private final String name;
    private final Instant submitted = now.plusMillis(jobs.size());
    private final List<JobDependency> after = new ArrayList<>();
    String namespace = "crash";
    String folder;
    long user = 4211;
    KnownJob.@Nullable Sweep sweep;
    private JobState state = JobState.NEW;

    private Job(String name) {
      this.name = name;
      this.folder = "/proj/" + name;
    }

    JobId id() {
      return new JobId(namespace, name, "uid-" + name);
    }

    Job after(String other) {
      return after(new JobDependency(false, other, null, JobDependency.Outcome.SUCCESS));
    }

    Job after(JobDependency dependency) {
      after.add(dependency);
      return this;
    }

    Job in(JobPhase phase) {
      state = state.withPhase(phase, "", "");
      return this;
    }

    Job succeedOn(String host) {
      var end = new AttemptTermination(now, TerminationReason.FINISHED, "", null);
      state =
          state.withEndedAttempt(new EndedAttempt(1, List.of(host), null, now, end, null, null));
      return in(JobPhase.SUCCEEDED);
    }

    /** Ends an attempt that has committed a checkpoint, and leaves the job waiting. */
    Job saveOn(String host) {
      var end = new AttemptTermination(now, TerminationReason.HOST_LOST, "", host);
      int number = state.attemptCount() + 1;
      state =
          state.withEndedAttempt(
              new EndedAttempt(number, List.of(host), null, now, end, null, "step 1"));
      return this;
    }

    Job misses(HostLack lack, String host) {
      var reports = new ArrayList<>(state.markers().hostFaults());
      reports.add(new HostFaultReport(host, lack, now, 1, startIds.get(host), false));
      state = state.with(state.markers().withHostFaults(reports));
      return this;
    }

    /** Ends an attempt because of that host, with a message that names it. */
    Job endOn(String host, TerminationReason cause) {
      var end = new AttemptTermination(now, cause, "On " + host + ": It went wrong.", host);
      int number = state.attemptCount() + 1;
      state =
          state.withEndedAttempt(
              new EndedAttempt(number, List.of(host), null, now, end, null, null));
      return this;
    }

    private KnownJob known() {
      var needs = new JobNeeds(id().uid(), folder, null, user);
      return new KnownJob(
          id(), submitted, state, state.phase().finished(), needs, sweep, after, null);
    }
  }
}
