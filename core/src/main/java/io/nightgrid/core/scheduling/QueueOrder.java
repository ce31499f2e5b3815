package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Demand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The order in which waiting jobs are offered hosts: those that were sent back, then by their
 * queue's priority, then the namespace that holds the fewest ranks for its weight, then the oldest.
 */
final class QueueOrder {
  private static final Comparator<Candidate> OLDEST_FIRST =
      Comparator.comparing((Candidate each) -> each.job().submitted())
          .thenComparing(each -> each.job().id().namespace())
          .thenComparing(each -> each.job().id().name());

  private final Map<String, Integer> weights;
  private final Map<String, Long> ranksHeld = new HashMap<>();

  QueueOrder(List<ActiveJob> active, Map<String, Integer> weights) {
    this.weights = weights;
    active.forEach(job -> charge(job.id().namespace(), job.demand()));
  }

  /** Offers each job once. Only a job that takes hosts counts against its namespace. */
  void offer(List<Candidate> jobs, Predicate<Candidate> takesHosts) {
    var tiers = new TreeMap<Tier, Map<String, List<Candidate>>>(Tier.ORDER);
    for (Candidate job : jobs) {
      tiers
          .computeIfAbsent(
              new Tier(job.job().past().sentBack(), job.queue().priority()),
              tier -> new HashMap<>())
          .computeIfAbsent(job.job().id().namespace(), namespace -> new ArrayList<>())
          .add(job);
    }
    tiers.values().forEach(tier -> inTurn(tier, takesHosts));
  }

  private void inTurn(Map<String, List<Candidate>> tier, Predicate<Candidate> takesHosts) {
    var lines =
        new PriorityQueue<Line>(
            Comparator.comparingDouble(Line::usage)
                .thenComparing(line -> line.jobs().getFirst(), OLDEST_FIRST));
    tier.forEach(
        (namespace, jobs) -> {
          jobs.sort(OLDEST_FIRST);
          lines.add(line(namespace, new ArrayDeque<>(jobs)));
        });
    while (!lines.isEmpty()) {
      Line line = lines.remove();
      Candidate job = line.jobs().removeFirst();
      if (takesHosts.test(job)) {
        charge(line.namespace(), job.demand());
        line = line(line.namespace(), line.jobs());
      }
      if (!line.jobs().isEmpty()) {
        lines.add(line);
      }
    }
  }

  private Line line(String namespace, Deque<Candidate> jobs) {
    return new Line(
        namespace,
        (double) ranksHeld.getOrDefault(namespace, 0L) / weights.getOrDefault(namespace, 1),
        jobs);
  }

  private void charge(String namespace, Demand demand) {
    ranksHeld.merge(namespace, (long) demand.ranks(), Long::sum);
  }

  private record Tier(boolean sentBack, int priority) {
    static final Comparator<Tier> ORDER =
        Comparator.comparing(Tier::sentBack).thenComparingInt(Tier::priority).reversed();
  }

  /** One namespace's jobs in one tier. */
  private record Line(String namespace, double usage, Deque<Candidate> jobs) {}
}
