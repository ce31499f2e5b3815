package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.protocol.policy.WindowSpan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says why a job found no room. It asks where the job would fit if every host were idle, so the
 * answer stays the same while other jobs and owners come and go.
 */
final class Diagnosis {
  private final List<HostGroup> whenIdle = new ArrayList<>();
  private final Map<Demand, Reach> reaches = new HashMap<>();
  private final Instant now;

  Diagnosis(List<Host> dedicated, List<Lending> lendings, Instant now) {
    this.now = now;
    whenIdle.addAll(HostGroup.of(Source.dedicated(), dedicated, Diagnosis::idle));
    for (Lending lending : lendings) {
      whenIdle.addAll(
          HostGroup.of(
              Source.of(lending, lending.pool().size()), lending.members(), Diagnosis::idle));
    }
  }

  /** Explains the wait of a job that needs hosts for that long, or for a time that isn't known. */
  Verdict.Wait of(Candidate job, @Nullable Duration stay) {
    Reach reach = reaches.computeIfAbsent(job.demand(), Reach::new);
    Verdict.Wait wait = reach.waits.computeIfAbsent(reach.reason(stay), reach::explain);
    return job.checkpoints() || reach.pools.isEmpty()
        ? wait
        : new Verdict.Wait(
            wait.reason(),
            wait.message()
                + " It can't checkpoint, so it runs on dedicated hosts or within one window. "
                + job.whyNoCheckpoint());
  }

  static Seat idle(Host host, int rank) {
    return new Seat(host, rank, host.machine().allocatable(), Instant.MAX, List.of());
  }

  /** Where one demand can ever be met. */
  private final class Reach {
    private final Demand demand;
    private final Map<WaitReason, Verdict.Wait> waits = new EnumMap<>(WaitReason.class);
    private final List<Lending> pools;
    private final boolean dedicated;
    private final Optional<Instant> closes;
    private final Optional<Duration> longestSpan;

    Reach(Demand demand) {
      this.demand = demand;
      List<Source> sources =
          whenIdle.stream()
              .filter(group -> group.fit(demand, now).isPresent())
              .map(HostGroup::source)
              .distinct()
              .toList();
      pools = sources.stream().map(Source::lending).filter(Objects::nonNull).toList();
      dedicated = sources.size() > pools.size();
      closes =
          pools.stream()
              .flatMap(pool -> pool.spanAt(now).stream())
              .map(WindowSpan::closes)
              .max(Comparator.naturalOrder());
      longestSpan =
          pools.stream()
              .flatMap(pool -> Stream.ofNullable(pool.outlook()))
              .flatMap(outlook -> outlook.spans().stream())
              .map(span -> Duration.between(span.opens(), span.closes()))
              .max(Comparator.naturalOrder());
    }

    /** Returns what keeps the job from desktops. */
    WaitReason reason(@Nullable Duration stay) {
      if (pools.isEmpty()) {
        return WaitReason.NO_SUITABLE_HOSTS;
      }
      if (stay == null) {
        return WaitReason.RUN_TIME_MISSING;
      }
      if (longestSpan.isPresent() && longestSpan.get().compareTo(stay) < 0) {
        return WaitReason.WINDOW_TOO_SHORT;
      }
      if (closes.isPresent()) {
        return closes.get().isBefore(now.plus(stay))
            ? WaitReason.WINDOW_CLOSING
            : WaitReason.NOT_ENOUGH_IDLE_HOSTS;
      }
      return pools.stream().allMatch(each -> each.pool().paused())
          ? WaitReason.POOL_PAUSED
          : WaitReason.WINDOW_CLOSED;
    }

    Verdict.Wait explain(WaitReason reason) {
      String needs = "The job needs " + Phrases.of(demand) + ". ";
      if (!reason.needsAPerson()) {
        return new Verdict.Wait(
            reason,
            needs
                + (dedicated
                    ? "The dedicated hosts are busy, and "
                    : "It can use only desktops, and ")
                + desktops(reason));
      }
      if (!dedicated) {
        return new Verdict.Wait(reason, needs + never(reason));
      }
      return new Verdict.Wait(
          WaitReason.DEDICATED_BUSY,
          needs
              + "It can use only dedicated hosts, and they are busy, reserved or out of service."
              + (pools.isEmpty() ? "" : " " + never(reason)));
    }

    private String desktops(WaitReason reason) {
      return switch (reason) {
        case NOT_ENOUGH_IDLE_HOSTS -> "the largest group of idle desktops is too small.";
        case WINDOW_CLOSING -> "the desktops' window closes too soon for a useful run.";
        case POOL_PAUSED -> "pool " + pools.get(0).pool().name() + " is paused.";
        default ->
            pools.stream()
                .filter(each -> !each.pool().paused())
                .flatMap(pool -> Stream.ofNullable(pool.outlook()))
                .flatMap(outlook -> outlook.nextOpening(now).stream())
                .min(Comparator.naturalOrder())
                .map(opens -> "the desktops' window is closed until " + opens + ".")
                .orElse("the desktops' window is closed, with no opening in the next two weeks.");
      };
    }

    private String never(WaitReason reason) {
      return switch (reason) {
        case RUN_TIME_MISSING -> "To use desktops it must say how long it runs. Set spec.runTime.";
        case WINDOW_TOO_SHORT ->
            "No opening of the desktops' window in the next two weeks is long enough for it. Lower spec.runTime, or ask an administrator for longer hours.";
        default ->
            "No group of hosts that it may use is large enough, even when idle. Ask for less, or ask an administrator for more hosts."
                + (demand.ranks() > HostGroup.MOST_HOSTS_OF_A_GANG
                    ? " A job has %d hosts at most.".formatted(HostGroup.MOST_HOSTS_OF_A_GANG)
                    : "");
      };
    }
  }
}
