package io.nightgrid.cli.verify;

import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.terminal.TerminalWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** One of the two jobs that a verification submits, watches and deletes. */
final class VerificationJob {
  private static final Duration POLL = Duration.ofSeconds(1);

  /** Waits that only a person can end. */
  private static final Set<String> STUCK = Set.of("SolverMissing", "NotGranted", "InputChanged");

  private final VerificationPlan plan;
  private final VerificationClient cluster;
  private final TerminalWriter err;
  private final String name;
  private final DynaJobView job;
  private final Thread onInterrupt;
  private String lastMessage = "";

  /** Submits the job. Ctrl-C deletes it, or it would go on holding licenses. */
  VerificationJob(
      VerificationPlan plan,
      VerificationClient cluster,
      TerminalWriter err,
      String name,
      String every)
      throws InterruptedException {
    this.plan = plan;
    this.cluster = cluster;
    this.err = err;
    this.name = name;
    this.job = cluster.submit(name, every, plan.submission());
    this.onInterrupt = new Thread(() -> cluster.delete(name));
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  Path results() {
    return Path.of(Objects.toString(job.spec().storage().path(), ""), "results", name);
  }

  /** Says whether {@code submit} has found something in the input that rules checkpoints out. */
  boolean cannotCheckpoint() {
    return job.spec().checkpoint().mode() == DynaJobSpec.CheckpointMode.NONE;
  }

  void patch(Map<String, Object> spec) {
    cluster.patch(name, spec);
  }

  void kill() {
    cluster.killPods(job.uid());
  }

  void delete() {
    cluster.delete(name);
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
  }

  /** Waits for a state, and returns it, or any earlier one after which waiting is pointless. */
  State await(Predicate<State> wanted) throws InterruptedException {
    while (true) {
      var state = new State(cluster.getJob(name));
      String phase = Objects.toString(state.job().status().phase(), "");
      String message = name + ": " + phase + ". " + state.message();
      if (!phase.isEmpty() && !message.equals(lastMessage)) {
        err.message(message);
        lastMessage = message;
      }
      if (wanted.test(state) || state.isOver() || state.blamesASetting()) {
        return state;
      }
      if (STUCK.contains(state.job().reason())) {
        throw CommandException.refused("Job " + message);
      }
      if (Instant.now().isAfter(plan.deadline())) {
        throw CommandException.unavailable("The --timeout has passed. Job " + message);
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  /** A job's status at one moment. */
  record State(DynaJobView job) {

    String message() {
      return Objects.toString(job.status().whyNoCheckpoint(), job.message());
    }

    /** A job that is suspended for making no progress gets no further attempt either. */
    boolean isOver() {
      return job.succeeded()
          || job.phase().equals("Failed")
          || job.status().whyNoCheckpoint() != null
          || job.reason().equals("NoProgress");
    }

    boolean blamesASetting() {
      return !VerificationReport.settingsIn(message()).isEmpty();
    }

    /** Returns the newest checkpoint's number, or 0. */
    int checkpoint() {
      DynaJobStatus.Checkpoint last = job.status().lastCheckpoint();
      return last == null ? 0 : last.number();
    }

    String position() {
      DynaJobStatus.Checkpoint last = job.status().lastCheckpoint();
      return last == null ? "" : last.position();
    }

    /** Whether an attempt is under way that began at the start, and not from a checkpoint. */
    boolean startedFromBeginning() {
      Attempt attempt = job.status().attempt();
      return attempt != null && attempt.resumedFrom() == null;
    }

    /** Returns where the attempt that ended last had resumed from; empty if it had not. */
    String lastResume() {
      return job.lastEndedAttempt().map(PastAttempt::resumedFrom).orElse("");
    }
  }
}
