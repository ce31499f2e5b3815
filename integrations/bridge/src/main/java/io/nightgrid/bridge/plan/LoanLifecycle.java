package io.nightgrid.bridge.plan;

import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.JobComment;
import io.nightgrid.bridge.system.QueuedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides the next steps for one job that has a loan. Any of them may be the last before the bridge
 * is killed, so each pass finds its place again from what the two systems show.
 */
final class LoanLifecycle {

  private final BridgeConfig config;
  private final BridgeSnapshot seen;
  private final List<BridgeStep> steps = new ArrayList<>();
  private final Instant now;
  private Loan loan;
  private @Nullable DesktopRun run;

  private LoanLifecycle(BridgeConfig config, BridgeSnapshot seen, Loan loan) {
    this.config = config;
    this.seen = seen;
    this.now = seen.now();
    this.loan = loan;
    this.run = seen.runs().get(loan.jobId());
  }

  static List<BridgeStep> next(BridgeConfig config, BridgeSnapshot seen, Loan loan) {
    var lifecycle = new LoanLifecycle(config, seen, loan);
    lifecycle.decide(seen.jobs().get(loan.jobId()));
    return lifecycle.steps;
  }

  private void decide(@Nullable QueuedJob job) {
    if (job == null || !job.user().equals(loan.user())) {
      forget();
      return;
    }
    boolean onGateway = job.partition().equals(config.gateway());
    if (job.state() == QueuedJob.State.PENDING || job.state() == QueuedJob.State.REQUEUE_HELD) {
      whilePending(job, onGateway);
    } else if (job.state() == QueuedJob.State.RUNNING && onGateway) {
      whileOnGateway(job);
    } else if (job.state() == QueuedJob.State.RUNNING) {
      // A job that resumes writes its own note from here on.
      if ((run == null || run.checkpoint() == 0) && !job.comment().contains(JobComment.RESUMED)) {
        comment(job, "");
      }
      forget();
    }
  }

  private void forget() {
    deleteRun();
    steps.add(new BridgeStep.DeleteLoan(loan.jobId()));
  }

  private void deleteRun() {
    if (run != null) {
      steps.add(new BridgeStep.DeleteRun(run.name()));
      run = null;
    }
  }

  private void whilePending(QueuedJob job, boolean onGateway) {
    if (loan.phase() == Loan.Phase.RETURNED && job.state() == QueuedJob.State.REQUEUE_HELD) {
      // A controller that crashes forgets its last seconds, and with them the release.
      save(loan.requeued());
    }
    if (loan.phase() == Loan.Phase.BORROWED) {
      if (continueMove(job, onGateway)) {
        return;
      }
      save(loan.stopping("it is not running on the gateway", now));
    }
    if (stopRun() && (onGateway || loan.phase() != Loan.Phase.RETURNED)) {
      handBack(job);
    }
  }

  /** Says whether a job may yet start on the gateway, and repeats a move that was cut off. */
  private boolean continueMove(QueuedJob job, boolean onGateway) {
    if (!seen.free().isLending() || hasPassed(loan.since(), config.times().startTimeout())) {
      return false;
    }
    if (!onGateway
        && BridgePlan.isCovered(config, job)
        && job.partition().equals(loan.home().partition())) {
      steps.add(new BridgeStep.Move(job));
      return true;
    }
    return onGateway;
  }

  /**
   * Only a job that made progress on desktops goes to the top of the queue. Otherwise a line that
   * can't run there would be a way to jump the queue.
   */
  private void handBack(QueuedJob job) {
    boolean madeProgress =
        run != null && (run.checkpoint() > loan.checkpoint() || run.exitCode() != null);
    steps.add(
        new BridgeStep.HandBack(
            job, loan.home(), loan.phase() == Loan.Phase.REQUEUED, madeProgress));
    comment(job, "handed back" + (run == null ? "" : run.progress()) + ", as " + loan.reason());
    save(
        loan.returned(
            now, now.plus(madeProgress ? config.times().minWait() : config.times().retryAfter())));
  }

  private void whileOnGateway(QueuedJob job) {
    RunRequest request = seen.requests().get(job.id());
    if (request != null && run != null && !run.name().equals(request.name())) {
      // The script has lost its files, or has come to another line.
      deleteRun();
    }
    if (run != null && run.belongsTo(job) && run.exitCode() != null) {
      // The script's later lines are running, and a requeue would only repeat them.
      comment(job, "ended on desktops");
      return;
    }
    if (loan.phase() == Loan.Phase.BORROWED) {
      String why = run != null && run.belongsTo(job) ? whyHandBack(job, run) : start(job, request);
      if (why == null) {
        return;
      }
      save(loan.stopping(why, now));
    }
    if (stopRun()) {
      save(loan.requeued());
      steps.add(new BridgeStep.Requeue(job));
    }
  }

  /** Starts the DynaJob if the script has come to its line, or returns why it can't be started. */
  private @Nullable String start(QueuedJob job, @Nullable RunRequest request) {
    if (request == null) {
      return null;
    }
    RunRequest.Work work = request.work();
    if (work == null) {
      return Objects.requireNonNullElse(request.refusal(), "its line can't run on desktops");
    }
    if (work.ranks() > loan.ranks()) {
      return "its line asks for more ranks than the job has tasks";
    }
    if (request.storeUid() != null && (run == null || !run.uid().equals(request.storeUid()))) {
      return "the DynaJob that has its checkpoints is gone";
    }
    // No work begins until the script has recorded where its checkpoints will be.
    if (run == null) {
      steps.add(new BridgeStep.CreateRun(job, loan, request.name(), work));
    } else if (request.storeUid() != null) {
      steps.add(new BridgeStep.ResumeRun(job, run.name()));
    }
    return null;
  }

  private @Nullable String whyHandBack(QueuedJob job, DesktopRun running) {
    if (job.endsWithin(config.times().stopMargin(), now)) {
      return "its time limit is near";
    }
    if (running.state() == DesktopRun.State.ENDED
        || running.state() == DesktopRun.State.SUSPENDED) {
      return "it can't go on on desktops: " + running.message();
    }
    boolean waits = running.state() == DesktopRun.State.WAITING;
    if (waits && !seen.free().isLending()) {
      return "the desktops are no longer lent";
    }
    if (waits && hasPassed(running.waitingSince(), config.times().startTimeout())) {
      return "it got no desktops: " + running.message();
    }
    comment(job, (waits ? "waits for desktops" : "on desktops") + running.progress());
    return null;
  }

  /**
   * Suspends the DynaJob, and says whether the job may be handed back. It doesn't wait for ever for
   * an operator that is down: once the job has resumed on the cluster, the store lets the desktops
   * commit nothing more.
   */
  private boolean stopRun() {
    if (run == null || run.hasLeft()) {
      return true;
    }
    if (!run.suspendRequested()) {
      steps.add(new BridgeStep.SuspendRun(run.name()));
      return false;
    }
    return hasPassed(loan.since(), config.times().stopMargin().multipliedBy(2).dividedBy(3));
  }

  private boolean hasPassed(Instant from, Duration time) {
    return !now.isBefore(from.plus(time));
  }

  private void save(Loan next) {
    if (!next.equals(loan)) {
      loan = next;
      steps.add(new BridgeStep.SaveLoan(next));
    }
  }

  private void comment(QueuedJob job, String text) {
    String comment = JobComment.withNote(job.comment(), text);
    if (!comment.equals(job.comment())) {
      steps.add(new BridgeStep.SetComment(job, comment));
    }
  }
}
