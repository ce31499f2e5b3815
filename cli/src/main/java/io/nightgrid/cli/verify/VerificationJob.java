package io.nightgrid.cli.verify;

import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.submit.SubmitCommand;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.protocol.metadata.PodContract;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import picocli.CommandLine;

/** One of the two jobs that a verification submits, watches and deletes. */
final class VerificationJob {
  private static final String JOBS = ApiKind.DYNA_JOB.resource();
  private static final Duration POLL = Duration.ofSeconds(1);

  /** Waits that only a person can end. */
  private static final Set<String> NEEDS_A_PERSON =
      Set.of("SolverMissing", "NotGranted", "InputChanged", "HostsFaulty");

  private final VerificationPlan plan;
  private final Kubectl kubectl;
  private final PrintWriter err;
  private final String name;
  private final DynaJobView job;
  private final Thread onInterrupt;
  private String lastMessage = "";

  /** Submits the job. Ctrl-C deletes it, or it would go on holding licenses. */
  VerificationJob(
      VerificationPlan plan, Kubectl kubectl, PrintWriter err, String name, String every)
      throws InterruptedException {
    this.plan = plan;
    this.kubectl = kubectl;
    this.err = err;
    this.name = name;
    this.job = submit(every);
    this.onInterrupt = new Thread(this::deleteResource);
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  /** Runs {@code submit}, so that the job is checked and built as an engineer's would be. */
  private DynaJobView submit(String every) throws InterruptedException {
    var words = new ArrayList<>(kubectl.options());
    words.addAll(List.of("--name=" + name, "--checkpoint-every=" + every, "--output=json"));
    words.addAll(plan.submission());
    var submit = new SubmitCommand();
    var printed = new StringWriter();
    new CommandLine(submit)
        .setOut(new PrintWriter(printed))
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .parseArgs(words.toArray(String[]::new));
    submit.call();
    return DynaJobView.of(ApiJson.read(printed.toString()));
  }

  Path results() {
    return Path.of(Objects.toString(job.spec().storage().path(), ""), "results", name);
  }

  /** Says whether {@code submit} has found something in the input that rules checkpoints out. */
  boolean cannotCheckpoint() {
    return job.spec().checkpoint().mode() == DynaJobSpec.CheckpointMode.NONE;
  }

  void patch(Map<String, Object> spec) {
    String patch = "--patch=" + ApiJson.toTree(Map.of("spec", spec));
    kubectl.run("", "patch", JOBS, name, "--type=merge", patch);
  }

  /** Kills a job's pods with no time for a checkpoint, as an owner's return does. */
  void kill() {
    String selector = "--selector=" + PodContract.JOB_UID + "=" + job.uid();
    kubectl.run("", "delete", "pods", selector, "--grace-period=0", "--force", "--wait=false");
  }

  void delete() {
    deleteResource();
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
  }

  private void deleteResource() {
    kubectl.run("", "delete", JOBS, name, "--ignore-not-found", "--wait=false");
  }

  /** Waits for a state, and returns it, or any earlier one after which waiting is pointless. */
  State await(Predicate<State> wanted) throws InterruptedException {
    while (true) {
      var state = new State(DynaJobView.of(kubectl.json("", "get", "--", JOBS, name)));
      String phase = Objects.toString(state.job().status().phase(), "");
      String message = name + ": " + phase + ". " + state.message();
      if (!phase.isEmpty() && !message.equals(lastMessage)) {
        new TerminalWriter(err).message(message);
        lastMessage = message;
      }
      if (wanted.test(state) || state.isOver() || state.namesSolverSetting()) {
        return state;
      }
      if (NEEDS_A_PERSON.contains(state.job().reason())) {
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
      return job.hasEnded()
          || job.status().whyNoCheckpoint() != null
          || job.reason().equals("NoProgress");
    }

    boolean namesSolverSetting() {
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
