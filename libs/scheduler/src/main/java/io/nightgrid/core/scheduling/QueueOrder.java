package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.JobId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The order in which waiting jobs are offered hosts: those that an administrator put on top, then
 * those that were sent back, then by their queue's priority, then the namespace that holds the
 * fewest ranks for its weight, then the oldest.
 */
final class QueueOrder {
  private final Map<String, Integer> weights;
  private final Map<String, Long> ranksHeld = new HashMap<>();

  QueueOrder(List<ActiveJob> active, Map<String, Integer> weights) {
    this.weights = weights;
    active.forEach(job -> charge(job.id().namespace(), job.demand()));
  }

  /** Offers each job once. Only a job that takes hosts counts against its namespace. */
  void offer(List<Candidate> jobs, Predicate<Candidate> takesHosts) {
    var tiers = new TreeMap<Tier, Map<String, List<Entry>>>(Tier.ORDER);
    for (Candidate job : jobs) {
      tiers
          .computeIfAbsent(
              new Tier(job.job().wish().top(), job.job().past().sentBack(), job.queue().priority()),
              tier -> new HashMap<>())
          .computeIfAbsent(job.job().id().namespace(), namespace -> new ArrayList<>())
          .add(new Entry(job.job().submitted().getEpochSecond(), job));
    }
    tiers.values().forEach(tier -> inTurn(tier, takesHosts));
  }

  private void inTurn(Map<String, List<Entry>> tier, Predicate<Candidate> takesHosts) {
    var lines = new PriorityQueue<Line>();
    tier.forEach(
        (namespace, entries) -> {
          Collections.sort(entries);
          lines.add(new Line(usage(namespace), entries.get(0), entries.listIterator(1)));
        });
    while (!lines.isEmpty()) {
      Line line = lines.remove();
      Candidate job = line.head().job();
      double usage = line.usage();
      if (takesHosts.test(job)) {
        charge(job.job().id().namespace(), job.demand());
        usage = usage(job.job().id().namespace());
      }
      if (line.rest().hasNext()) {
        lines.add(new Line(usage, line.rest().next(), line.rest()));
      }
    }
  }

  private double usage(String namespace) {
    return (double) ranksHeld.getOrDefault(namespace, 0L) / weights.getOrDefault(namespace, 1);
  }

  private void charge(String namespace, Demand demand) {
    ranksHeld.merge(namespace, (long) demand.ranks(), Long::sum);
  }

  private record Tier(boolean top, boolean sentBack, int priority) {
    static final Comparator<Tier> ORDER =
        Comparator.comparing(Tier::top)
            .thenComparing(Tier::sentBack)
            .thenComparingInt(Tier::priority)
            .reversed();
  }

  /** A job, with its age at hand: chasing it through the heap would be most of a sort's cost. */
  private record Entry(long submitted, Candidate job) implements Comparable<Entry> {
    private static final Comparator<JobId> BY_NAME =
        Comparator.comparing(JobId::namespace).thenComparing(JobId::name);

    @Override
    public int compareTo(Entry other) {
      return submitted != other.submitted
          ? Long.compare(submitted, other.submitted)
          : BY_NAME.compare(job.job().id(), other.job.job().id());
    }
  }

  /** One namespace's jobs in one tier, oldest first. */
  private record Line(double usage, Entry head, Iterator<Entry> rest) implements Comparable<Line> {
    @Override
    public int compareTo(Line other) {
      int byUsage = Double.compare(usage, other.usage);
      return byUsage != 0 ? byUsage : head.compareTo(other.head);
    }
  }
}
