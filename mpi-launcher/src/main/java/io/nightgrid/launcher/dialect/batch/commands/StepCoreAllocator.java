package io.nightgrid.launcher.dialect.batch.commands;

import static java.util.Comparator.comparing;

import io.nightgrid.launcher.task.CommandUsageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Shares a job's cores among the steps that {@code srun} starts at the same time. */
final class StepCoreAllocator {
  private final List<Integer> cores;
  private final List<Integer> free;

  StepCoreAllocator(List<Integer> cores) {
    this.cores = List.copyOf(cores);
    this.free = new ArrayList<>(cores);
  }

  /** Waits until a step fits, and returns how many of its tasks each host gets. */
  synchronized List<Integer> acquire(Request step)
      throws CommandUsageException, InterruptedException {
    Optional<List<Integer>> alone = place(step, cores);
    if (alone.isEmpty()) {
      throw new CommandUsageException(
          "%d tasks don't fit the job's hosts as asked, whose cores number %s. Ask for fewer, or submit with more."
              .formatted(step.tasks(), cores));
    }
    if (step.overlaps()) {
      return alone.get();
    }
    Optional<List<Integer>> placed = place(step, free);
    while (placed.isEmpty()) {
      wait();
      placed = place(step, free);
    }
    add(placed.get(), -step.coresPerTask());
    return placed.get();
  }

  synchronized void release(Request step, List<Integer> tasks) {
    if (!step.overlaps()) {
      add(tasks, step.coresPerTask());
      notifyAll();
    }
  }

  private void add(List<Integer> tasks, int coresPerTask) {
    for (int host = 0; host < free.size(); host++) {
      free.set(host, free.get(host) + tasks.get(host) * coresPerTask);
    }
  }

  /** Spreads the tasks evenly over the hosts that have the most room. */
  private static Optional<List<Integer>> place(Request step, List<Integer> room) {
    List<Integer> hosts =
        step.hosts().stream()
            .sorted(comparing(host -> -room.get(host)))
            .limit(step.nodes() == 0 ? step.hosts().size() : step.nodes())
            .toList();
    var tasks = new ArrayList<>(Collections.nCopies(room.size(), 0));
    int left = step.tasks();
    for (int round = 1; round <= Math.min(step.tasksPerNode(), step.tasks()); round++) {
      for (int host : hosts) {
        if (left > 0 && (long) round * step.coresPerTask() <= room.get(host)) {
          tasks.set(host, round);
          left--;
        }
      }
    }
    long used = tasks.stream().filter(count -> count > 0).count();
    boolean fits =
        left == 0
            && used >= Math.min(step.nodes(), step.tasks())
            && step.nodes() <= step.hosts().size();
    return fits ? Optional.of(tasks) : Optional.empty();
  }

  /**
   * What one step asks for.
   *
   * @param hosts those that it may use
   * @param nodes how many of them it must use; 0 for any number
   * @param coresPerTask 0 if any number of tasks fit a host
   * @param overlaps whether it shares cores with other steps
   */
  record Request(
      int tasks,
      List<Integer> hosts,
      int nodes,
      int tasksPerNode,
      int coresPerTask,
      boolean overlaps) {

    /** Returns the request for as many of the job's tasks as its hosts have cores for. */
    Request withTasksThatFit(TaskLayout job) {
      List<Integer> room = job.cores();
      int fitting =
          hosts.stream()
              .map(host -> Math.min(tasksPerNode, room.get(host) / Math.max(1, coresPerTask)))
              .sorted(Collections.reverseOrder())
              .limit(nodes == 0 ? hosts.size() : nodes)
              .reduce(0, Integer::sum);
      return new Request(
          Math.max(1, Math.min(fitting, job.total())),
          hosts,
          nodes,
          tasksPerNode,
          coresPerTask,
          overlaps);
    }
  }
}
