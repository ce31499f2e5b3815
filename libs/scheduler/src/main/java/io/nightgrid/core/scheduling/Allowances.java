package io.nightgrid.core.scheduling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.LicensePool;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Counts the licence seats and the running jobs of queues and sweeps, as a cycle goes on. */
final class Allowances {
  private final Map<String, Integer> running = new HashMap<>();
  private final Map<SweepId, Integer> sweeps = new HashMap<>();
  private final Map<String, Seats> pools = new HashMap<>();

  Allowances(Snapshot snapshot) {
    snapshot.site().licenses().forEach((name, pool) -> pools.put(name, new Seats(name, pool)));
    for (ActiveJob job : snapshot.active()) {
      Terms terms = job.placement().terms();
      running.merge(requireNonNullElse(terms.queue(), ""), 1, Integer::sum);
      if (job.sweep() != null) {
        sweeps.merge(new SweepId(job.id().namespace(), job.sweep()), 1, Integer::sum);
      }
      if (terms.licenses() != null && pools.containsKey(terms.licenses().pool())) {
        pools.get(terms.licenses().pool()).hold(terms.licenses().seats(), job.placement());
      }
    }
  }

  /** Returns what holds the job back whatever hosts are free, if anything does. */
  Optional<Verdict.Wait> obstacle(Candidate job) {
    QueueRules queue = job.queue();
    if (queue.maxRunningJobs() != null
        && running.getOrDefault(queue.name(), 0) >= queue.maxRunningJobs()) {
      return Optional.of(
          new Verdict.Wait(
              WaitReason.QUEUE_FULL, "Queue " + queue.name() + " allows no more running jobs."));
    }
    WaitingJob.Sweep sweep = job.job().wish().sweep();
    if (sweep != null
        && sweep.maxRunning() != null
        && sweeps.getOrDefault(SweepId.of(job, sweep), 0) >= sweep.maxRunning()) {
      return Optional.of(
          new Verdict.Wait(
              WaitReason.SWEEP_FULL,
              "Sweep " + sweep.name() + " runs at most " + sweep.maxRunning() + " at a time."));
    }
    return seatsOf(job).flatMap(seats -> seats.obstacle(wanted(job)));
  }

  /** Returns whether there is any point in a {@link #claim}. */
  boolean open(Candidate job) {
    return seatsOf(job).filter(seats -> seats.kept || wanted(job) > seats.within).isEmpty();
  }

  /**
   * Counts the job as running, or says why it can't. Once a job is short of seats that running jobs
   * will give back, no job behind it gets any, so a stream of small jobs can't starve it.
   */
  Optional<Verdict.Wait> claim(Candidate job) {
    Optional<Verdict.Wait> shortage = seatsOf(job).flatMap(seats -> seats.take(wanted(job)));
    if (shortage.isEmpty()) {
      running.merge(job.queue().name(), 1, Integer::sum);
      WaitingJob.Sweep sweep = job.job().wish().sweep();
      if (sweep != null) {
        sweeps.merge(SweepId.of(job, sweep), 1, Integer::sum);
      }
    }
    return shortage;
  }

  private Optional<Seats> seatsOf(Candidate job) {
    return Optional.ofNullable(job.licenses()).map(licenses -> pools.get(licenses.pool()));
  }

  private static int wanted(Candidate job) {
    return requireNonNull(job.licenses()).seats();
  }

  private record SweepId(String namespace, String name) {
    static SweepId of(Candidate job, WaitingJob.Sweep sweep) {
      return new SweepId(job.job().id().namespace(), sweep.name());
    }
  }

  private static final class Seats {
    private final String name;
    private final LicensePool pool;
    private final Verdict.Wait busy;
    private long ofTotal;
    private long ofReading;

    /** The most that would be free if all our jobs ended. */
    private long within;

    private boolean kept;

    Seats(String name, LicensePool pool) {
      this.name = name;
      this.pool = pool;
      this.busy =
          new Verdict.Wait(
              WaitReason.LICENSES_BUSY,
              "Licence pool %s has too few free seats, or keeps them for a job ahead of this one."
                  .formatted(name));
      ofTotal = requireNonNullElse(pool.total(), Integer.MAX_VALUE);
      ofReading = pool.reading() == null ? Integer.MAX_VALUE : pool.reading().free();
      within = ofReading;
    }

    void hold(int seats, Placement placement) {
      ofTotal -= seats;
      Slot slot = placement.terms().slot();
      // A solver checks its seats out only once its gang has formed and restored.
      Instant checkedOut = placement.startBy().plus(slot == null ? Duration.ZERO : slot.length());
      if (pool.reading() != null && pool.reading().at().isBefore(checkedOut)) {
        ofReading -= seats;
      } else {
        within += seats;
      }
    }

    Optional<Verdict.Wait> obstacle(int seats) {
      if (pool.total() != null && seats > pool.total()) {
        return Optional.of(
            new Verdict.Wait(
                WaitReason.TOO_FEW_LICENSES,
                "The job needs %d seats, and licence pool %s has %d in all. Submit it with fewer ranks, or ask an administrator for more seats."
                    .formatted(seats, name, pool.total())));
      }
      return Optional.ofNullable(pool.problem())
          .map(
              problem ->
                  new Verdict.Wait(
                      WaitReason.LICENSES_UNKNOWN,
                      "The free seats of licence pool " + name + " are not known. " + problem));
    }

    Optional<Verdict.Wait> take(int seats) {
      if (kept || seats > Math.min(ofTotal, ofReading)) {
        kept |= seats <= within;
        return Optional.of(busy);
      }
      ofTotal -= seats;
      ofReading -= seats;
      return Optional.empty();
    }
  }
}
