package io.nightgrid.scheduler.checkpointslots;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import io.nightgrid.scheduler.queue.AdmittedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Staggers the attempts' access to the checkpoint store, across all pools.
 *
 * <p>While there are writers enough for all gangs, each starts at once and counts its slots back
 * from its stop. Otherwise a gang starts only in a slot that has room, and books the latest stop
 * that has room and periodic turns between the two.
 */
public final class CheckpointSlotAllocator {
  /** Beyond this interval, further gangs wait, so that running gangs don't risk even more work. */
  private static final Duration MAX_INTERVAL = Duration.ofHours(4);

  /** With copies on peers, the store's checkpoints guard only against the loss of several hosts. */
  private static final Duration MAX_INTERVAL_WITH_PEERS = Duration.ofHours(8);

  private static final int STRETCH_WITH_PEERS = 4;

  private final SchedulerTimings timing;
  private final CheckpointStoreLoad load;
  private final Instant now;
  private final int writers;
  private final StoreCalendar calendar;
  private final long currentSlot;
  private final NavigableSet<Duration> lengthsInUse = new TreeSet<>();
  private final Set<Duration> intervalsInUse = new HashSet<>();
  private final Set<Request> refused = new HashSet<>();

  public CheckpointSlotAllocator(
      List<ActiveJob> active,
      CheckpointStoreLoad load,
      int writers,
      SchedulerTimings timing,
      Instant now) {
    this.timing = timing;
    this.load = load;
    this.now = now;
    this.writers = writers;
    this.calendar = new StoreCalendar(timing.slotLength(), writers);
    this.currentSlot = calendar.slotAt(now);
    for (ActiveJob job : active) {
      CheckpointSlotSchedule slot = job.placement().terms().slot();
      StopDeadlines departure = job.placement().departure();
      if (slot != null) {
        Instant stop = departure == null ? null : departure.stopAt();
        add(new StoreBooking(slot, stop, job.attempt(), job.placement().members().size()));
      }
    }
  }

  public Duration length(AdmittedJob job) {
    return timing.slotLengthFor(job.checkpoints() ? job.job().history().checkpointTook() : null);
  }

  /** Returns how long the job needs hosts for a start to be worthwhile; null if unknown. */
  public @Nullable Duration minDuration(AdmittedJob job) {
    Duration length = length(job);
    if (!job.checkpoints()) {
      return job.runTimeLeft().map(length::plus).orElse(null);
    }
    Duration run =
        Comparables.min(job.runTimeLeft().orElse(timing.shortestRun()), timing.shortestRun());
    return length.plus(job.job().history().checkpointTook() == null ? run : run.plus(length));
  }

  /** Returns whether the store is too busy for the job's interval, and peers could keep it. */
  public boolean needsPeers(AdmittedJob job) {
    return load.doublings() > 0 && job.checkpoints() && job.takesPeerCheckpoints();
  }

  /** Books the turns of a job that starts now, if there is room for them. */
  public Optional<StoreBooking> allocate(AdmittedJob job, GangBounds gang) {
    var request =
        new Request(
            job.job().options().checkpointEvery(),
            length(job),
            requireNonNull(minDuration(job)),
            needsPeers(job) && gang.onDesktops() && gang.hosts() > 1,
            gang);
    int attempt = job.job().history().attempts() + 1;
    boolean writerIsFree = calendar.bookings().size() < writers;
    Optional<StoreBooking> booking = Optional.empty();
    if (writerIsFree && !load.crowded()) {
      booking = Optional.of(bookUncrowded(request, attempt));
    } else if ((writerIsFree || slotJustBegan()) && !refused.contains(request)) {
      booking = bookCrowded(request, attempt);
    }
    booking.ifPresentOrElse(this::add, () -> refused.add(request));
    return booking;
  }

  /** Returns when the next slot begins, if a job waits for one. */
  public Optional<Instant> nextSlotIfAwaited() {
    return refused.isEmpty() ? Optional.empty() : Optional.of(calendar.startOf(currentSlot + 1));
  }

  private StoreBooking bookUncrowded(Request request, int attempt) {
    Instant stop = request.gang().uncrowdedStop(request.length());
    var slot =
        new CheckpointSlotSchedule(
            now,
            requireNonNullElse(stop, now),
            request.requestedInterval(),
            request.length(),
            request.requestedInterval(),
            false,
            null,
            false);
    return new StoreBooking(slot, stop, attempt, request.gang().hosts());
  }

  private Optional<StoreBooking> bookCrowded(Request request, int attempt) {
    // Short turns leave no long gaps, so one more writer is kept for gangs with longer ones.
    boolean hasLongerTurns = lengthsInUse.lower(request.length()) != null;
    // Starts and peers take parts of a turn, so the load is rounded to the nearest whole one.
    long capacity =
        (long) StoreBooking.WRITER_LOAD * (hasLongerTurns ? writers + 1 : writers)
            - StoreBooking.WRITER_LOAD / 2;
    var finder =
        new CrowdedTurnFinder(calendar, currentSlot, calendar.slotsIn(request.length()), capacity);
    boolean late = !slotJustBegan();
    if (!finder.hasRoomAt(currentSlot) || (late && !finder.hasRoomAt(currentSlot + 1))) {
      return Optional.empty();
    }
    // Gangs that finish during the close write outside their turns, and use up the room they leave.
    if (request.peers() && calendar.hasStopsIn(currentSlot)) {
      return Optional.empty();
    }
    if (request.gang().uncrowdedStop(request.length()) == null) {
      return bookPeriodicTurns(request, attempt, finder, null);
    }
    OptionalLong stop = findStopTurn(request, finder);
    return stop.isEmpty()
        ? Optional.empty()
        : bookPeriodicTurns(request, attempt, finder, calendar.startOf(stop.getAsLong()));
  }

  private Optional<StoreBooking> bookPeriodicTurns(
      Request request, int attempt, CrowdedTurnFinder finder, @Nullable Instant stop) {
    for (Duration every : candidateIntervals(request)) {
      long last =
          stop == null
              ? Long.MAX_VALUE
              : Math.min(calendar.slotAt(stop) - finder.length(), lastPeriodicSlot(request, every));
      OptionalLong first =
          request.peers()
              ? finder.leastLoadedSeries(calendar.slotsIn(every), last)
              : finder.latestSeries(calendar.slotsIn(every), last);
      if (first.isPresent()) {
        var slot =
            new CheckpointSlotSchedule(
                slotJustBegan() ? calendar.startOf(currentSlot) : now,
                calendar.startOf(first.getAsLong()),
                every,
                request.length(),
                request.requestedInterval(),
                true,
                stop == null ? null : calendar.startOf(last),
                request.peers());
        return Optional.of(new StoreBooking(slot, stop, attempt, request.gang().hosts()));
      }
    }
    return Optional.empty();
  }

  /** Returns the first turn past the queue's limit, or else the last before the hosts are due. */
  private OptionalLong findStopTurn(Request request, CrowdedTurnFinder finder) {
    GangBounds gang = request.gang();
    long last =
        gang.goneBy().equals(Instant.MAX)
            ? Long.MAX_VALUE
            : calendar.slotAt(gang.goneBy()) - finder.length();
    if (gang.limit() != null) {
      long limitSlot = calendar.slotAt(gang.limit().minusMillis(1)) + 1;
      long maxDelay = calendar.slotsIn(MAX_INTERVAL);
      OptionalLong turn = finder.earliestTurn(limitSlot, Math.min(last, limitSlot + maxDelay));
      if (turn.isPresent() || last > limitSlot + maxDelay) {
        return turn;
      }
    }
    long earliestUsefulStop = calendar.slotAt(now.plus(request.minDuration())) - finder.length();
    return finder.latestTurn(Math.max(earliestUsefulStop, currentSlot + finder.length()), last);
  }

  /** Periodic turns end when the stops of all gangs begin, so that those can lie close together. */
  private long lastPeriodicSlot(Request request, Duration every) {
    if (!request.gang().endsAtWindowClose()) {
      return Long.MAX_VALUE;
    }
    // The outputs that peer checkpoints send make the stops take half as long again.
    Duration stops =
        request.peers()
            ? load.timeForAllStops().multipliedBy(3).dividedBy(2)
            : Comparables.min(load.timeForAllStops(), every);
    return calendar.slotAt(request.gang().goneBy().minus(stops)) - 1;
  }

  /**
   * Returns the intervals to try, in whole slots and shortest first. Those of other gangs are among
   * them, since turns of unrelated intervals drift into each other.
   */
  private NavigableSet<Duration> candidateIntervals(Request request) {
    Duration unit = timing.slotLength();
    Duration asked =
        unit.multipliedBy(
            calendar.slotsIn(Comparables.min(request.requestedInterval(), MAX_INTERVAL)));
    Duration shortest = Comparables.max(request.length(), asked);
    for (int times = 0;
        times < load.doublings() && shortest.multipliedBy(2).compareTo(MAX_INTERVAL) <= 0;
        times++) {
      shortest = shortest.multipliedBy(2);
    }
    if (request.peers()) {
      Duration longest = unit.multipliedBy(calendar.slotsIn(MAX_INTERVAL_WITH_PEERS));
      Duration stretched = Comparables.min(shortest.multipliedBy(STRETCH_WITH_PEERS), longest);
      return new TreeSet<>(Set.of(Comparables.max(shortest, stretched)));
    }
    var intervals = new TreeSet<>(Set.of(shortest));
    addDoublings(intervals, shortest);
    intervalsInUse.forEach(other -> addDoublings(intervals, other));
    return intervals.tailSet(shortest, true);
  }

  private static void addDoublings(Set<Duration> intervals, Duration first) {
    for (Duration every = first; every.compareTo(MAX_INTERVAL) <= 0; every = every.plus(every)) {
      intervals.add(every);
    }
  }

  /** A restore that began much later would run into the next slot. */
  private boolean slotJustBegan() {
    return now.isBefore(calendar.startOf(currentSlot).plus(timing.slotMargin()));
  }

  private void add(StoreBooking booking) {
    calendar.add(booking);
    Duration every = booking.slot().every();
    lengthsInUse.add(booking.slot().length());
    if (every.toMillis() % timing.slotLength().toMillis() == 0) {
      intervalsInUse.add(every);
    }
  }

  private record Request(
      Duration requestedInterval,
      Duration length,
      Duration minDuration,
      boolean peers,
      GangBounds gang) {}
}
