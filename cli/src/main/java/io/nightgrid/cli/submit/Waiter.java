package io.nightgrid.cli.submit;

import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.job.JobWatch;
import io.nightgrid.cli.job.Times;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Jobs;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.shell.ProgressBar;
import io.nightgrid.cli.shell.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Shows jobs' progress until all have ended. Its exit code is that of the worst outcome. */
final class Waiter implements JobWatch.Watcher {
  private final ProgressBar bar;
  private final int total;

  /** By UID, since a job that is deleted and made again is another job. */
  private final Map<String, JobTree> open = new ConcurrentHashMap<>();

  private Exit outcome = Exit.OK;

  Waiter(List<JobTree> jobs, ProgressBar bar) {
    this.bar = bar;
    this.total = jobs.size();
    jobs.forEach(job -> open.put(job.uid(), job));
    jobs.stream().filter(JobTree::hasEnded).forEach(this::changed);
  }

  static Exit await(Kubectl kubectl, List<JobTree> jobs, boolean cancelOnInterrupt, Terminal err)
      throws InterruptedException {
    JobTree first = jobs.get(0);
    var query =
        first.sweep().isEmpty()
            ? new JobQuery(kubectl, first.namespace(), "", List.of(first.name()))
            : new JobQuery(
                kubectl, first.namespace(), JobTree.SWEEP_LABEL + "=" + first.sweep(), List.of());
    try (var bar = new ProgressBar(err)) {
      var waiter = new Waiter(jobs, bar);
      var onInterrupt = new Thread(() -> waiter.leave(kubectl, cancelOnInterrupt));
      Runtime.getRuntime().addShutdownHook(onInterrupt);
      try {
        new JobWatch(query, waiter, bar::note).follow(jobs);
      } finally {
        // A wait that fails is no reason to cancel anything.
        waiter.open.clear();
      }
      return waiter.outcome();
    }
  }

  Exit outcome() {
    return outcome;
  }

  @Override
  public void changed(JobTree job) {
    JobTree before = open.replace(job.uid(), job);
    if (before == null) {
      return;
    }
    if (job.hasEnded()) {
      end(job, outcomeOf(job), job.phase() + ". " + job.message());
    } else if (total == 1 && !job.message().isEmpty() && !stage(job).equals(stage(before))) {
      bar.note(job.name() + ": " + job.phase() + ". " + job.message());
    }
    int over = open.values().stream().mapToInt(JobTree::percentOver).sum();
    if (!open.isEmpty()) {
      bar.show(100L * (total - open.size()) + over, 100L * total, words(job));
    }
  }

  @Override
  public void deleted(JobTree job) {
    changed(job);
    if (open.containsKey(job.uid())) {
      end(job, Exit.JOB_ENDED_EARLY, "It was deleted.");
    }
  }

  @Override
  public boolean hasSeenEnough() {
    return open.isEmpty();
  }

  private void end(JobTree job, Exit exit, String words) {
    open.remove(job.uid());
    bar.note(job.name() + ": " + words);
    if (outcome != Exit.JOB_FAILED && exit != Exit.OK) {
      outcome = exit;
    }
  }

  private String words(JobTree job) {
    if (total > 1) {
      return "%d of %d jobs have ended".formatted(total - open.size(), total);
    }
    String finish = Times.finishOf(job, Times.localClock());
    return job.phase() + (finish.isEmpty() ? "" : ", done about " + finish);
  }

  private void leave(Kubectl kubectl, boolean cancel) {
    List<String> names = open.values().stream().map(JobTree::name).sorted().toList();
    if (names.isEmpty()) {
      return;
    }
    bar.close();
    String which = String.join(" ", names);
    var arguments = new ArrayList<>(List.of(Jobs.RESOURCE, "--type=merge"));
    arguments.add("--patch={\"spec\":{\"cancel\":true}}");
    arguments.addAll(names);
    try {
      if (cancel) {
        kubectl.run("", "patch", arguments.toArray(String[]::new));
      }
      bar.note((cancel ? "Cancelled: " : "No longer waiting, but not cancelled: ") + which);
    } catch (CommandException e) {
      bar.note(
          "error: %s Run: %s"
              .formatted(e.getMessage(), kubectl.suggest("nightgrid cancel " + which)));
    }
  }

  private static List<String> stage(JobTree job) {
    return List.of(job.phase(), job.reason());
  }

  private static Exit outcomeOf(JobTree job) {
    return switch (job.phase()) {
      case "Succeeded" -> Exit.OK;
      case "Failed" -> Exit.JOB_FAILED;
      default -> Exit.JOB_ENDED_EARLY;
    };
  }
}
