package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Timing;
import java.time.Duration;
import java.util.List;

/**
 * How busy the store is going to be. An attempt keeps the interval that it starts with, so this
 * counts the waiting jobs too, as far as the site has cores for them.
 *
 * @param crowded whether there will be more gangs than writers
 * @param doublings how often intervals must double for all gangs to fit
 */
record StoreLoad(boolean crowded, int doublings) {
  /** The turns left free are what lets a job start soon after another has ended. */
  private static final double FULLEST = 0.85;

  /** Loads are added in millionths, since a sum of doubles depends on their order. */
  private static final double UNIT = 1_000_000;

  static StoreLoad of(
      List<ActiveJob> active, List<Candidate> waiting, long cores, int writers, Timing timing) {
    int gangs = 0;
    long spareCores = cores;
    long asked = 0;
    long booked = 0;
    for (ActiveJob job : active) {
      Slot slot = job.placement().terms().slot();
      spareCores -= job.demand().ranks();
      if (slot != null) {
        gangs++;
        asked += load(slot.length(), slot.asked());
        booked += load(slot.length(), slot.every());
      }
    }

    int count = 0;
    long ranks = 0;
    long coming = 0;
    for (Candidate job : waiting) {
      if (job.checkpoints() && job.demand().ranks() <= cores) {
        count++;
        ranks += job.demand().ranks();
        coming +=
            load(
                timing.slotFor(job.job().past().checkpointTook()),
                job.job().wish().checkpointEvery());
      }
    }
    double starting = spareCores >= ranks ? 1 : (double) Math.max(0, spareCores) / (double) ranks;
    if (gangs + count * starting <= writers) {
      return new StoreLoad(false, 0);
    }

    double newLoad = (double) coming * starting / UNIT;
    int doublings = 0;
    while (Math.scalb((double) asked / UNIT + newLoad, -doublings) > FULLEST * writers) {
      doublings++;
    }
    // Gangs that started in quieter times keep more than their part.
    boolean squeezed = Math.scalb(newLoad, -doublings) > writers - (double) booked / UNIT;
    return new StoreLoad(true, doublings + (squeezed ? 1 : 0));
  }

  private static long load(Duration length, Duration every) {
    return (long) (UNIT * Math.min(1, (double) length.toMillis() / (double) every.toMillis()));
  }
}
