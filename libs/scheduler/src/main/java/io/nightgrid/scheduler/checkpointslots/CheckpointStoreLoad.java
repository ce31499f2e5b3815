package io.nightgrid.scheduler.checkpointslots;

import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import io.nightgrid.scheduler.queue.AdmittedJob;
import java.time.Duration;
import java.util.List;

/**
 * The expected load on the checkpoint store. An attempt keeps the interval that it starts with, so
 * the load includes as many waiting jobs as the site has cores for.
 *
 * @param crowded whether there will be more gangs than writers
 * @param doublings how often intervals must double for all gangs to fit
 * @param timeForAllStops how long the writers need to give each gang one turn
 */
public record CheckpointStoreLoad(boolean crowded, int doublings, Duration timeForAllStops) {
  /** Spare slots let a job start soon after another has ended. */
  private static final double MAX_UTILIZATION = 0.85;

  /** Loads are added in millionths, since a sum of doubles depends on their order. */
  private static final double UNIT = 1_000_000;

  public static CheckpointStoreLoad of(
      List<ActiveJob> active,
      List<AdmittedJob> waiting,
      long cores,
      int writers,
      SchedulerTimings timing) {
    int gangs = 0;
    long spareCores = cores;
    long requestedLoad = 0;
    long allocatedLoad = 0;
    long turnMillis = 0;
    for (ActiveJob job : active) {
      CheckpointSlotSchedule slot = job.placement().terms().slot();
      spareCores -= job.request().ranks();
      if (slot != null) {
        gangs++;
        turnMillis += slot.length().toMillis();
        requestedLoad += load(slot.length(), slot.requestedInterval());
        allocatedLoad += load(slot.length(), slot.every());
      }
    }

    int waitingGangs = 0;
    long waitingRanks = 0;
    long waitingLoad = 0;
    long waitingTurnMillis = 0;
    for (AdmittedJob job : waiting) {
      if (job.checkpoints() && job.request().ranks() <= cores) {
        waitingGangs++;
        waitingRanks += job.request().ranks();
        Duration length = timing.slotLengthFor(job.job().history().checkpointTook());
        waitingTurnMillis += length.toMillis();
        waitingLoad += load(length, job.job().options().checkpointEvery());
      }
    }
    double startingFraction =
        spareCores >= waitingRanks ? 1 : (double) Math.max(0, spareCores) / (double) waitingRanks;
    if (gangs + waitingGangs * startingFraction <= writers) {
      return new CheckpointStoreLoad(false, 0, Duration.ZERO);
    }

    double newLoad = (double) waitingLoad * startingFraction / UNIT;
    int doublings = 0;
    while (Math.scalb((double) requestedLoad / UNIT + newLoad, -doublings)
        > MAX_UTILIZATION * writers) {
      doublings++;
    }
    // Gangs that started under a lighter load keep more than their share.
    boolean exceedsSpareCapacity =
        Math.scalb(newLoad, -doublings) > writers - (double) allocatedLoad / UNIT;
    Duration stops =
        Duration.ofMillis(
            (turnMillis + (long) ((double) waitingTurnMillis * startingFraction)) / writers);
    return new CheckpointStoreLoad(true, doublings + (exceedsSpareCapacity ? 1 : 0), stops);
  }

  private static long load(Duration length, Duration every) {
    return (long) (UNIT * CheckpointSlotSchedule.loadOf(length, every));
  }
}
