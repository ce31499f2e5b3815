package io.nightgrid.bridge.service;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.line.OptInScript;
import io.nightgrid.bridge.line.SiteSolver;
import io.nightgrid.bridge.line.SolverListFile;
import io.nightgrid.bridge.plan.BridgePlan;
import io.nightgrid.bridge.plan.BridgeSnapshot;
import io.nightgrid.bridge.plan.BridgeStep;
import io.nightgrid.bridge.plan.FreeDesktops;
import io.nightgrid.bridge.plan.Loan;
import io.nightgrid.bridge.socket.BridgeSocket;
import io.nightgrid.bridge.system.BatchSystem;
import io.nightgrid.bridge.system.QueuedJob;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.storage.files.FileSystemUtil;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bridge's loop: read both systems, plan, and take the steps. */
public final class BridgeService {
  /** Each script costs a call, once. This keeps a pass short when many jobs are new. */
  static final int SCRIPTS_PER_PASS = 50;

  private final BridgeConfig config;
  private final BatchSystem batch;
  private final Kubectl kubectl;
  private final LoanResources resources;
  private final BridgeMetrics metrics;
  private final Consumer<String> log;
  private final RunRequestInbox inbox;
  private final Map<String, OptInScript> scripts = new HashMap<>();
  private final Set<String> unreadable = new HashSet<>();
  private final LoanStore loans;
  private @Nullable BridgeSnapshot lastSeen;

  public BridgeService(
      BridgeConfig config,
      BatchSystem batch,
      Kubectl kubectl,
      BridgeMetrics metrics,
      Consumer<String> log) {
    this.config = config;
    this.batch = batch;
    this.kubectl = kubectl;
    this.resources = new LoanResources(kubectl, config);
    this.loans = new LoanStore(resources);
    this.metrics = metrics;
    this.log = line -> log.accept(line.replaceAll("\\p{Cntrl}", " "));
    this.inbox = new RunRequestInbox(config.gateway());
  }

  /** Runs until the process is ended, which is safe at any moment. */
  public void serve() throws IOException, InterruptedException {
    Path lock = Path.of(config.socket() + ".lock");
    try (var file = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      if (file.tryLock() == null) {
        throw new BridgeException("Another bridge holds %s. Stop it first.".formatted(lock));
      }
      BridgeSocket.serve(config.socket(), inbox::answer);
      metrics.serve(config.metrics());
      while (true) {
        pass();
        Thread.sleep(config.times().interval().toMillis());
      }
    }
  }

  /** Says what a pass would do, and changes nothing. It reads every script. */
  public void dryRun() {
    BridgeSnapshot seen = observe(Integer.MAX_VALUE);
    BridgePlan plan = BridgePlan.of(config, seen);
    plan.steps()
        .forEach(
            (id, steps) ->
                steps.forEach(
                    step -> log.accept("Job %s: would %s.".formatted(id, step.describe()))));
    plan.passedOver().forEach((id, why) -> log.accept("Job %s stays: %s.".formatted(id, why)));
    log.accept(
        "%d jobs are queued, and %d that wait have opted in."
            .formatted(seen.jobs().size(), optedIn(seen)));
  }

  void pass() {
    long began = System.nanoTime();
    try {
      BridgeSnapshot seen = observe(SCRIPTS_PER_PASS);
      lastSeen = seen;
      inbox.setSnapshot(seen);
      publishSolvers(seen.solvers());
      BridgePlan.of(config, seen).steps().forEach((id, steps) -> takeSteps(id, steps, this::take));
      metrics.set(
          "jobs",
          seen.loans().values().stream()
              .filter(loan -> loan.phase() != Loan.Phase.RETURNED)
              .count());
      metrics.set("opted_in_jobs", optedIn(seen));
      metrics.set("last_pass_timestamp_seconds", seen.now().getEpochSecond());
      metrics.set("pass_duration_seconds", (System.nanoTime() - began) / 1e9);
      metrics.count("passes");
    } catch (BridgeException | BatchScriptException | KubectlException e) {
      metrics.count("failed_passes");
      log.accept("This pass has failed. " + e.getMessage());
      if (e instanceof KubectlException) {
        handBackAfterLongOutage(Instant.now());
      }
    }
  }

  /** A file server that fails must not keep borrowed jobs from going back. */
  private void publishSolvers(List<SiteSolver> solvers) {
    try {
      SolverListFile.writeIfChanged(config.solvers(), solvers);
    } catch (IOException e) {
      metrics.count("failed_steps");
      log.accept("The list of Solvers can't be written. " + FileSystemUtil.describe(e));
    }
  }

  /**
   * Without the API server no DynaJob starts or is seen to end, so jobs return to their partitions.
   */
  private void handBackAfterLongOutage(Instant now) {
    if (lastSeen == null || now.isBefore(lastSeen.now().plus(config.times().startTimeout()))) {
      return;
    }
    try {
      BridgeSnapshot seen = lastSeen.duringOutage(config, now, listJobs(), loans.lastKnown());
      BridgePlan.of(config, seen).steps().forEach(this::takeStepsDuringOutage);
    } catch (BridgeException | BatchScriptException e) {
      log.accept(String.valueOf(e.getMessage()));
    }
  }

  private void takeStepsDuringOutage(String jobId, List<BridgeStep> steps) {
    takeSteps(
        jobId,
        steps.stream()
            .filter(step -> step.callsBatchSystem() || step instanceof BridgeStep.SaveLoan)
            .toList(),
        step -> {
          if (step instanceof BridgeStep.SaveLoan save) {
            loans.saveLater(save.loan());
          } else {
            take(step);
          }
        });
  }

  private long optedIn(BridgeSnapshot seen) {
    return seen.jobs().values().stream()
        .filter(job -> BridgePlan.isCovered(config, job))
        .map(job -> seen.scripts().get(job.id()))
        .filter(script -> script != null && script.optedIn())
        .count();
  }

  /** The batch system is read last, since its jobs may start at any moment. */
  private BridgeSnapshot observe(int maxScripts) {
    Map<String, Loan> storedLoans = loans.read();
    var dynaJobs = ApiKind.DYNA_JOB.list(kubectl);
    List<SiteSolver> solvers = ApiKind.SOLVER.list(kubectl).stream().map(SiteSolver::of).toList();
    FreeDesktops free =
        new FreeDesktopReader(kubectl, config.times().minRun()).read(dynaJobs, Instant.now());
    Map<String, QueuedJob> jobs = listJobs();
    readScripts(jobs, maxScripts);
    return new BridgeSnapshot(
        Instant.now(),
        jobs,
        storedLoans,
        resources.runs(dynaJobs),
        inbox.take(jobs),
        Map.copyOf(scripts),
        solvers,
        free);
  }

  private Map<String, QueuedJob> listJobs() {
    var jobs = new LinkedHashMap<String, QueuedJob>();
    batch.jobs().forEach(job -> jobs.put(job.id(), job));
    return jobs;
  }

  /** A script can't be changed once it is submitted. One that can't be read is tried last. */
  private void readScripts(Map<String, QueuedJob> jobs, int maxScripts) {
    scripts.keySet().retainAll(jobs.keySet());
    unreadable.retainAll(jobs.keySet());
    List<QueuedJob> unread =
        jobs.values().stream()
            .filter(job -> !scripts.containsKey(job.id()) && BridgePlan.isCovered(config, job))
            .sorted(Comparator.comparing(job -> unreadable.contains(job.id())))
            .toList();
    metrics.set("unread_scripts", Math.max(0, unread.size() - maxScripts));
    for (QueuedJob job : unread.subList(0, Math.min(maxScripts, unread.size()))) {
      try {
        scripts.put(job.id(), OptInScript.read(batch.script(job)));
      } catch (BridgeException | BatchScriptException e) {
        unreadable.add(job.id());
        log.accept(String.valueOf(e.getMessage()));
        return;
      }
    }
  }

  private void takeSteps(String jobId, List<BridgeStep> steps, Consumer<BridgeStep> taker) {
    for (BridgeStep step : steps) {
      try {
        taker.accept(step);
        log.accept("Job %s: %s.".formatted(jobId, step.describe()));
      } catch (BridgeException | BatchScriptException | KubectlException e) {
        metrics.count("failed_steps");
        log.accept("Job %s: could not %s. %s".formatted(jobId, step.describe(), e.getMessage()));
        return;
      }
    }
  }

  private void take(BridgeStep step) {
    if (step instanceof BridgeStep.SaveLoan save) {
      loans.save(save.loan());
    } else if (step instanceof BridgeStep.DeleteLoan delete) {
      loans.delete(delete.jobId());
    } else if (step instanceof BridgeStep.CreateRun create) {
      create(create);
    } else if (step instanceof BridgeStep.ResumeRun resume) {
      resources.resumeRun(resume.name(), resume.job(), Instant.now());
    } else if (step instanceof BridgeStep.SuspendRun suspend) {
      resources.suspendRun(suspend.name());
    } else if (step instanceof BridgeStep.DeleteRun delete) {
      resources.deleteRun(delete.name());
    } else if (step instanceof BridgeStep.Move move) {
      batch.moveToGateway(move.job());
      metrics.count("borrowed");
    } else if (step instanceof BridgeStep.Requeue requeue) {
      batch.requeueHeld(requeue.job());
    } else if (step instanceof BridgeStep.HandBack back) {
      batch.handBack(back.job(), back.home(), back.release(), back.top());
      metrics.count("handed_back");
    } else if (step instanceof BridgeStep.SetComment set) {
      batch.setComment(set.job(), set.comment());
    }
  }

  private void create(BridgeStep.CreateRun step) {
    try {
      resources.createRun(step, batch.identity(step.job()));
    } catch (KubectlException e) {
      if (e.kind() == KubectlException.Kind.REFUSED && !e.hasReason("AlreadyExists")) {
        // The job's comment has no room for the name of the policy.
        String why = e.errorOutput().replaceFirst("(?s).*denied request: ", "");
        loans.save(step.loan().stopping("its DynaJob was refused: " + why, Instant.now()));
      }
      throw e;
    }
  }
}
