package io.nightgrid.cli.submit.dependency;

import io.nightgrid.api.v1alpha1.Dependency;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Refuses jobs that would wait for themselves. That takes an existing job which waits for a name
 * that the submission is about to take.
 */
public final class DependencyCycleCheck {
  private static final String SWEEP = "sweep ";

  /** What each job and each sweep waits for. */
  private final Map<String, Set<String>> waitsFor = new HashMap<>();

  private DependencyCycleCheck() {}

  public static void check(List<DynaJobView> existing, List<DynaJobView> submitted) {
    var graph = new DependencyCycleCheck();
    Set<String> uids = existing.stream().map(DynaJobView::uid).collect(Collectors.toSet());
    existing.stream().filter(job -> !job.hasEnded()).forEach(job -> graph.add(job, uids));
    submitted.forEach(job -> graph.add(job, uids));
    Set<String> own =
        submitted.stream()
            .flatMap(job -> Stream.of(job.name(), SWEEP + job.sweep()))
            .collect(Collectors.toSet());
    graph.search(own, submitted.get(0).name());
  }

  /** An item with the UID of a job that has gone can't mean a new job of that name. */
  private void add(DynaJobView job, Set<String> uids) {
    for (Dependency each : Objects.requireNonNullElse(job.spec().after(), List.<Dependency>of())) {
      if (each.uid() == null || uids.contains(each.uid())) {
        link(job.name(), each.jobName() != null ? each.jobName() : SWEEP + each.sweepName());
      }
    }
    if (!job.sweep().isEmpty()) {
      link(SWEEP + job.sweep(), job.name());
    }
  }

  private void link(String from, String to) {
    waitsFor.computeIfAbsent(from, any -> new LinkedHashSet<>()).add(to);
  }

  /** The jobs of a submission wait for the same ones, so one search from the first does for all. */
  private void search(Set<String> own, String start) {
    var reachedFrom = new HashMap<String, String>();
    var queue = new ArrayDeque<>(List.of(start));
    while (!queue.isEmpty()) {
      String from = queue.remove();
      for (String next : waitsFor.getOrDefault(from, Set.of())) {
        if (own.contains(next)) {
          var chain = new ArrayDeque<>(List.of(next));
          for (String step = from; step != null; step = reachedFrom.get(step)) {
            chain.addFirst(step);
          }
          throw CommandException.refused(
              "The job could never start, since these would each wait for the next: %s. Give another --name, or wait for something else."
                  .formatted(String.join(", ", chain)));
        }
        if (reachedFrom.putIfAbsent(next, from) == null) {
          queue.add(next);
        }
      }
    }
  }
}
