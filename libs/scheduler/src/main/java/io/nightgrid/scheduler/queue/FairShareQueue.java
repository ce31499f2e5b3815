package io.nightgrid.scheduler.queue;

import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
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
 * The order in which waiting jobs are placed: jobs that an administrator put on top, then requeued
 * jobs, then by queue priority, then the namespace that holds the fewest ranks for its weight, then
 * the oldest.
 */
public final class FairShareQueue {
  private final Map<String, Integer> weights;
  private final Map<String, Long> ranksHeld = new HashMap<>();

  public FairShareQueue(List<ActiveJob> active, Map<String, Integer> weights) {
    this.weights = weights;
    active.forEach(job -> charge(job.id().namespace(), job.request()));
  }

  /** Visits each job once. Only a job that gets hosts counts against its namespace. */
  public void forEachInOrder(List<AdmittedJob> jobs, Predicate<AdmittedJob> takesHosts) {
    var tiers = new TreeMap<Tier, Map<String, List<Entry>>>(Tier.ORDER);
    for (AdmittedJob job : jobs) {
      boolean requeued = job.job().history().requeuedAtTop();
      var tier = new Tier(job.job().options().top(), requeued, job.queue().priority());
      tiers
          .computeIfAbsent(tier, any -> new HashMap<>())
          .computeIfAbsent(job.job().id().namespace(), namespace -> new ArrayList<>())
          .add(new Entry(job.job().submitted().getEpochSecond(), job));
    }
    tiers.values().forEach(tier -> forEachInTier(tier, takesHosts));
  }

  private void forEachInTier(Map<String, List<Entry>> tier, Predicate<AdmittedJob> takesHosts) {
    var queues = new PriorityQueue<NamespaceQueue>();
    tier.forEach(
        (namespace, entries) -> {
          Collections.sort(entries);
          queues.add(new NamespaceQueue(usage(namespace), entries.get(0), entries.listIterator(1)));
        });
    while (!queues.isEmpty()) {
      NamespaceQueue queue = queues.remove();
      AdmittedJob job = queue.head().job();
      double usage = queue.usage();
      if (takesHosts.test(job)) {
        charge(job.job().id().namespace(), job.request());
        usage = usage(job.job().id().namespace());
      }
      if (queue.rest().hasNext()) {
        queues.add(new NamespaceQueue(usage, queue.rest().next(), queue.rest()));
      }
    }
  }

  private double usage(String namespace) {
    return (double) ranksHeld.getOrDefault(namespace, 0L) / weights.getOrDefault(namespace, 1);
  }

  private void charge(String namespace, JobResourceRequest request) {
    ranksHeld.merge(namespace, (long) request.ranks(), Long::sum);
  }

  private record Tier(boolean top, boolean requeuedAtTop, int priority) {
    static final Comparator<Tier> ORDER =
        Comparator.comparing(Tier::top)
            .thenComparing(Tier::requeuedAtTop)
            .thenComparingInt(Tier::priority)
            .reversed();
  }

  /** Copies the submission time, since following references would be most of a sort's cost. */
  private record Entry(long submitted, AdmittedJob job) implements Comparable<Entry> {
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
  private record NamespaceQueue(double usage, Entry head, Iterator<Entry> rest)
      implements Comparable<NamespaceQueue> {
    @Override
    public int compareTo(NamespaceQueue other) {
      int byUsage = Double.compare(usage, other.usage);
      return byUsage != 0 ? byUsage : head.compareTo(other.head);
    }
  }
}
