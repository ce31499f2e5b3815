package io.nightgrid.e2e.simulation;

import static java.util.Objects.requireNonNull;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.job.GangPlacement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pods of one attempt, behaving as launchers and agents do. */
final class SimulatedGang {
  private static final Duration FORMING = Duration.ofSeconds(5);

  /** The solver stands still for this long while it writes a dump to local disk. */
  private static final long DUMP_SECONDS = 10;

  private final SimulatedJob job;
  private final int attempt;
  private final GangPlacement placement;
  private final CheckpointSlotSchedule slot;
  private final SimulatedCheckpointStore store;
  private final Instant formedAt;

  private Stage stage = Stage.FORMING;
  private long solvedSeconds;
  private long dumpedSeconds;
  private Instant nextSlotStart;
  private boolean deleting;
  private Instant killAt = Instant.MAX;
  private SimulatedCheckpointStore.@Nullable Copy copy;
  private @Nullable AttemptOutcome outcome;
  private final Map<String, EvictionReason> evictions = new HashMap<>();
  private final Set<String> silent = new HashSet<>();

  SimulatedGang(
      SimulatedJob job, ActiveAttempt attempt, SimulatedCheckpointStore store, Instant now) {
    this.job = job;
    this.attempt = attempt.number();
    this.placement = attempt.placement();
    this.slot = requireNonNull(placement.terms().slot());
    this.store = store;
    this.formedAt = now.plus(FORMING);
    this.solvedSeconds = job.savedSeconds();
    this.nextSlotStart = slot.slotAtOrAfter(formedAt);
  }

  /** Lets one tick pass, and returns whether the operator would see a change. */
  boolean tick(Instant now, SimulatedHostSet hosts) {
    Stage before = stage;
    boolean committed = copy != null && copy.done() && finishCopy(now);
    if (stage == Stage.FORMING && !now.isBefore(formedAt)) {
      copy = solvedSeconds > 0 ? store.begin(now, true) : null;
      stage = solvedSeconds > 0 ? Stage.RESTORING : Stage.SOLVING;
    } else if (stage == Stage.SOLVING) {
      solve(now, hosts);
    }
    if (stage != Stage.ENDED && !now.isBefore(killAt)) {
      end(null);
    }
    return committed || stage != before;
  }

  /**
   * Ends the gang at once if an owner is back or a host is dead, and returns whether it did. For an
   * owner's background work, the gang checkpoints first.
   */
  boolean endIfHostUnavailable(SimulatedHostSet hosts, Instant now) {
    if (stage == Stage.ENDED) {
      return false;
    }
    for (String host : placement.hosts()) {
      if (hosts.isDead(host)) {
        silent.add(host);
      } else if (hosts.isOwnerPresent(host)) {
        evictions.put(host, EvictionReason.OWNER_RETURNED);
      } else if (hosts.isOwnerBusy(host)) {
        evictions.put(host, EvictionReason.OWNER_BUSY);
        stopWithinSlot(now);
      }
    }
    if (!silent.isEmpty() || evictions.containsValue(EvictionReason.OWNER_RETURNED)) {
      end(null);
    }
    return stage == Stage.ENDED;
  }

  /** Asks the gang to checkpoint and stop, which it has one slot to do. */
  void terminate(Instant now) {
    deleting = true;
    stopWithinSlot(now);
  }

  private void stopWithinSlot(Instant now) {
    if (killAt.equals(Instant.MAX)) {
      killAt = now.plus(slot.length());
    }
  }

  List<ObservedGangPod> pods() {
    var pods = new ArrayList<ObservedGangPod>();
    for (String host : placement.hosts()) {
      ObservedGangPod.Phase phase =
          stage == Stage.FORMING ? ObservedGangPod.Phase.PENDING : ObservedGangPod.Phase.RUNNING;
      if (stage == Stage.ENDED && !silent.contains(host)) {
        phase = outcome == null ? ObservedGangPod.Phase.FAILED : ObservedGangPod.Phase.SUCCEEDED;
      }
      var identity = new ObservedGangPod.Identity(host, attempt, pods.size(), host);
      pods.add(
          new ObservedGangPod(
              identity,
              phase,
              deleting,
              false,
              stage == Stage.ENDED ? evictions.get(host) : null,
              "",
              pods.isEmpty() ? outcome : null,
              ObservedGangPod.Container.NONE));
    }
    return pods;
  }

  private void solve(Instant now, SimulatedHostSet hosts) {
    // A rank yields to a system job, and all the others wait for it.
    if (placement.members().stream().noneMatch(each -> hosts.runsSystemJob(each.node(), now))) {
      solvedSeconds += SiteSimulation.TICK.toSeconds();
    }
    if (copy != null) {
      return;
    }
    if (solvedSeconds >= job.workSeconds()) {
      dumpedSeconds = job.workSeconds();
      copy = store.begin(now, false);
      stage = Stage.FINISHING;
    } else if (!killAt.equals(Instant.MAX)) {
      dumpedSeconds = solvedSeconds;
      copy = store.begin(now, evictions.isEmpty());
      stage = Stage.STOPPING;
    } else if (!now.isBefore(nextSlotStart) && !stopsAt(nextSlotStart)) {
      solvedSeconds -= DUMP_SECONDS;
      dumpedSeconds = solvedSeconds;
      copy = store.begin(now, true);
      nextSlotStart = slot.slotAtOrAfter(now.plusSeconds(1));
    }
  }

  private boolean stopsAt(Instant slotStart) {
    return placement.departure() != null && !slotStart.isBefore(placement.departure().stopAt());
  }

  private boolean finishCopy(Instant now) {
    Duration took = Duration.between(requireNonNull(copy).began(), now);
    copy = null;
    if (stage == Stage.RESTORING) {
      stage = Stage.SOLVING;
      nextSlotStart = slot.slotAtOrAfter(now);
      return false;
    }
    CheckpointReport report = job.commit(dumpedSeconds, attempt, placement, took, now);
    if (stage != Stage.SOLVING) {
      AttemptOutcome.Kind kind =
          stage == Stage.FINISHING ? AttemptOutcome.Kind.FINISHED : AttemptOutcome.Kind.STOPPED;
      end(
          new AttemptOutcome(
              AttemptOutcome.VERSION, kind, "", null, null, report, null, null, List.of()));
    }
    return true;
  }

  private void end(@Nullable AttemptOutcome last) {
    if (copy != null) {
      store.abandon(copy);
      copy = null;
    }
    outcome = last;
    stage = Stage.ENDED;
  }

  private enum Stage {
    FORMING,
    RESTORING,
    SOLVING,
    STOPPING,
    FINISHING,
    ENDED
  }
}
