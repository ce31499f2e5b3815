package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Terms;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.policy.WindowSpan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Plays the queue forward, with each job taking the hosts that come free first and keeping them for
 * the time that it states. It knows of no later submission, owner or failure.
 */
final class Forecast {
  private final Instant now;
  private final List<Timeline> timelines = new ArrayList<>();
  private final Map<String, Timeline> byHost = new HashMap<>();

  private Forecast(Workings workings) {
    now = workings.now();
    List<Host> dedicated = workings.dedicated().stream().filter(workings::inService).toList();
    for (HostGroup group : HostGroup.of(Source.dedicated(), dedicated, Diagnosis::idle)) {
      int cores =
          group.seats().stream()
              .mapToInt(seat -> workings.seat(seat.host()).capacity().cores())
              .sum();
      add(group, cores, List.of(new WindowSpan(now, Instant.MAX)));
    }
    for (Lending pool : workings.lendings()) {
      if (pool.outlook() != null && !pool.pool().paused()) {
        // By day nearly every desktop is in use, which says nothing about the night.
        boolean closed = pool.spanAt(now).isEmpty();
        List<Host> likely =
            pool.members().stream()
                .filter(host -> workings.inService(host) && (closed || host.unfit() == null))
                .toList();
        int size = pool.pool().size();
        for (HostGroup group : HostGroup.of(Source.of(pool, size), likely, Diagnosis::idle)) {
          add(group, Math.min(size, group.seats().size()), pool.outlook().spans());
        }
      }
    }
  }

  /** Returns the start of each job for which one can be told. */
  static Map<JobId, Instant> starts(Workings workings) {
    var forecast = new Forecast(workings);
    workings.snapshot().active().forEach(forecast::running);
    var starts = new HashMap<JobId, Instant>();
    for (Turn turn : workings.turns()) {
      if (turn.result() != Turn.Result.HELD) {
        forecast.waiting(turn).ifPresent(start -> starts.put(turn.id(), start));
      }
    }
    return starts;
  }

  private void add(HostGroup group, int places, List<WindowSpan> spans) {
    var timeline = new Timeline(group, places, spans, now);
    timelines.add(timeline);
    group.seats().forEach(seat -> byHost.put(seat.host().name(), timeline));
  }

  /** A job that a closing window stops is first in line again, so only its own end frees hosts. */
  private void running(ActiveJob job) {
    Placement placement = job.placement();
    Timeline timeline = byHost.get(placement.leader().node());
    if (timeline == null) {
      return;
    }
    Instant expected = placement.terms().expectedEnd();
    Instant end =
        expected != null && expected.isAfter(now)
            ? timeline.end(now, Duration.between(now, expected))
            : Instant.MAX;
    StopDeadlines departure = placement.departure();
    if (departure != null && placement.terms().leaveFor() != Terms.Leave.WINDOW) {
      end = Collections.min(List.of(end, departure.goneBy()));
    }
    timeline.take(timeline.places(placement.members().size(), job.demand().ranks()), end);
  }

  private Optional<Instant> waiting(Turn turn) {
    Demand demand = turn.job().demand();
    Timeline best = null;
    Instant start = Instant.MAX;
    for (Timeline timeline : timelines) {
      OptionalInt places = timeline.placesFor(demand);
      Instant chance =
          places.isEmpty() ? Instant.MAX : timeline.firstChance(places.getAsInt(), turn.stay());
      if (chance.isBefore(start)) {
        best = timeline;
        start = chance;
      }
    }
    if (best == null) {
      return Optional.empty();
    }
    Optional<Duration> run = turn.job().runTimeLeft();
    best.take(
        best.placesFor(demand).getAsInt(),
        run.isPresent() ? best.end(start, run.get()) : Instant.MAX);
    return Optional.of(start);
  }
}
