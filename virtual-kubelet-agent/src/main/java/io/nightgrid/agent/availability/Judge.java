package io.nightgrid.agent.availability;

import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.policy.Criteria;
import io.nightgrid.report.Availability;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds what the sensors found against a pool's criteria. */
public final class Judge {
  /** Not even a job's own scratch may take the last of the disk. */
  private static final long DISK_FLOOR_BYTES = 1L << 30;

  /** Input counts for this long even in a pool that asks for no idle time. */
  private static final Duration SHORTEST_IDLE = Duration.ofSeconds(1);

  private Judge() {}

  /** Returns the first objection, with the owner's presence ahead of all others. */
  public static Verdict desktop(Criteria criteria, List<Observation> seen, Instant now) {
    Duration minIdle =
        criteria.minIdle().compareTo(SHORTEST_IDLE) > 0 ? criteria.minIdle() : SHORTEST_IDLE;
    if (inputAfter(now.minus(minIdle), seen)) {
      return Verdict.OWNER_ACTIVE;
    }
    return forbiddenProcess(criteria, seen)
        .or(() -> lowDisk(criteria, seen))
        .or(() -> fault(seen))
        .orElse(Verdict.IDLE);
  }

  public static Verdict dedicated(List<Observation> seen) {
    return fault(seen).orElse(Verdict.IDLE);
  }

  public static boolean inputAfter(Instant instant, List<Observation> seen) {
    return all(Observation.Input.class, seen).anyMatch(input -> input.latest().isAfter(instant));
  }

  private static Optional<Verdict> forbiddenProcess(Criteria criteria, List<Observation> seen) {
    return criteria.forbiddenProcesses().stream()
        .filter(
            pattern ->
                all(Observation.Processes.class, seen)
                    .flatMap(processes -> processes.names().stream())
                    .anyMatch(compile(pattern).asMatchPredicate()))
        .findFirst()
        .map(
            pattern ->
                new Verdict(
                    Availability.FORBIDDEN_PROCESS,
                    "A process matches the pool's forbidden pattern \"%s\".".formatted(pattern)));
  }

  private static Optional<Verdict> lowDisk(Criteria criteria, List<Observation> seen) {
    long wanted = criteria.minFreeDiskBytes();
    return all(Observation.Disk.class, seen)
        .filter(
            disk ->
                disk.freeWithoutPods() < wanted
                    || disk.freeBytes() < Math.min(wanted, DISK_FLOOR_BYTES))
        .findFirst()
        .map(
            disk ->
                new Verdict(
                    Availability.LOW_DISK,
                    "The scratch disk has less than the %d MiB free that the pool asks for."
                        .formatted(wanted >> 20)));
  }

  private static Optional<Verdict> fault(List<Observation> seen) {
    return all(Observation.Fault.class, seen)
        .findFirst()
        .map(
            fault ->
                new Verdict(
                    Availability.SENSOR_FAILED,
                    "The %s sensor failed: %s.".formatted(fault.sensor(), fault.cause())));
  }

  private static Pattern compile(String wildcards) {
    String regex = Pattern.quote(wildcards).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
  }

  private static <T extends Observation> Stream<T> all(Class<T> kind, List<Observation> seen) {
    return seen.stream().filter(kind::isInstance).map(kind::cast);
  }
}
