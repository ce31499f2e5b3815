package io.nightgrid.cli.submit;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.job.JobWatch;
import io.nightgrid.cli.job.LocalTimeFormatter;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.common.NameLists;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Shows jobs' progress until all have ended. Its exit code is that of the worst outcome. */
final class JobCompletionWaiter implements JobWatch.Listener {
  private final ProgressBar bar;
  private final int total;

  /** By UID, since a job that is deleted and made again is another job. */
  private final Map<String, DynaJobView> unfinished = new ConcurrentHashMap<>();

  private ExitCode outcome = ExitCode.OK;

  /** The sum of the percentages of all jobs. */
  private long progress;

  JobCompletionWaiter(List<DynaJobView> jobs, ProgressBar bar) {
    this.bar = bar;
    this.total = jobs.size();
    jobs.forEach(job -> unfinished.put(job.uid(), job));
    progress = jobs.stream().mapToLong(DynaJobView::percentComplete).sum();
    jobs.stream().filter(DynaJobView::hasEnded).forEach(this::changed);
  }

  static ExitCode await(
      Kubectl kubectl, List<DynaJobView> jobs, boolean cancelOnInterrupt, TerminalWriter err)
      throws InterruptedException {
    DynaJobView first = jobs.get(0);
    JobQuery query = JobQuery.ofSubmission(kubectl, first.namespace(), first);
    try (var bar = new ProgressBar(err)) {
      var waiter = new JobCompletionWaiter(jobs, bar);
      var onInterrupt = new Thread(() -> waiter.onInterrupt(kubectl, cancelOnInterrupt));
      Runtime.getRuntime().addShutdownHook(onInterrupt);
      try {
        new JobWatch(query, waiter, bar::note).follow(jobs);
      } finally {
        // A wait that fails is no reason to cancel anything.
        waiter.unfinished.clear();
      }
      return waiter.outcome();
    }
  }

  ExitCode outcome() {
    return outcome;
  }

  @Override
  public void changed(DynaJobView job) {
    DynaJobView before = unfinished.replace(job.uid(), job);
    if (before == null) {
      return;
    }
    progress += job.percentComplete() - before.percentComplete();
    if (job.hasEnded()) {
      end(job, outcomeOf(job), job.phase() + ". " + job.message());
    } else if (total == 1 && !job.message().isEmpty() && !stage(job).equals(stage(before))) {
      bar.note(job.name() + ": " + job.phase() + ". " + job.message());
    }

    if (!unfinished.isEmpty()) {
      bar.show(progress, 100L * total, progressLabel(job));
    }
  }

  @Override
  public void deleted(DynaJobView job) {
    changed(job);
    if (unfinished.containsKey(job.uid())) {
      end(job, ExitCode.JOB_ENDED_EARLY, "It was deleted.");
    }
  }

  @Override
  public boolean isDone() {
    return unfinished.isEmpty();
  }

  private void end(DynaJobView job, ExitCode exit, String message) {
    unfinished.remove(job.uid());
    progress += 100 - job.percentComplete();
    bar.note(job.name() + ": " + message);
    if (outcome != ExitCode.JOB_FAILED && exit != ExitCode.OK) {
      outcome = exit;
    }
  }

  private String progressLabel(DynaJobView job) {
    if (total > 1) {
      return "%d of %d jobs have ended".formatted(total - unfinished.size(), total);
    }
    String finish = LocalTimeFormatter.finishOf(job, LocalTimeFormatter.localClock());
    return job.phase() + (finish.isEmpty() ? "" : ", done about " + finish);
  }

  private void onInterrupt(Kubectl kubectl, boolean cancel) {
    List<String> names = unfinished.values().stream().map(DynaJobView::name).sorted().toList();
    if (names.isEmpty()) {
      return;
    }
    bar.close();
    String sweep = unfinished.values().stream().findAny().map(DynaJobView::sweep).orElse("");
    String which = sweep.isEmpty() ? names.get(0) : "--sweep " + sweep;
    String shown = NameLists.abridge(names);
    var arguments = new ArrayList<>(List.of(ApiKind.DYNA_JOB.resource(), "--type=merge"));
    arguments.add("--patch={\"spec\":{\"cancel\":true}}");
    arguments.addAll(names);
    try {
      if (cancel) {
        kubectl.run("", "patch", arguments.toArray(String[]::new));
      }
      bar.note((cancel ? "Cancelled: " : "No longer waiting, but not cancelled: ") + shown);
    } catch (KubectlException e) {
      bar.note(
          "error: %s Run: %s"
              .formatted(e.getMessage(), kubectl.suggest("nightgrid cancel " + which)));
    }
  }

  private static List<String> stage(DynaJobView job) {
    return List.of(job.phase(), job.reason());
  }

  private static ExitCode outcomeOf(DynaJobView job) {
    return switch (job.phase()) {
      case "Succeeded" -> ExitCode.OK;
      case "Failed" -> ExitCode.JOB_FAILED;
      default -> ExitCode.JOB_ENDED_EARLY;
    };
  }
}
