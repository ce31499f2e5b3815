package io.nightgrid.agent.availability;

import static io.nightgrid.agent.sensing.Observation.all;

import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.protocol.policy.LendingCriteria;
import io.nightgrid.protocol.report.AvailabilityReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds what the sensors found against a pool's criteria. */
public final class Judge {
  /** Not even a job's own scratch may take the last of the disk. */
  private static final long DISK_FLOOR_BYTES = 1L << 30;

  /** Input counts for this long even in a pool that asks for no idle time. */
  private static final Duration SHORTEST_IDLE = Duration.ofSeconds(1);

  /** Input counts for this long while nobody is logged in. */
  private static final Duration TIME_TO_LOG_IN = Duration.ofMinutes(2);

  private Judge() {}

  /** Returns the first objection, with the owner's presence ahead of all others. */
  public static Verdict desktop(LendingCriteria criteria, List<Observation> seen, Instant now) {
    if (isInUse(criteria, seen, now)) {
      return Verdict.OWNER_ACTIVE;
    }
    return forbiddenProcess(criteria, seen)
        .or(() -> busy(criteria, seen))
        .or(() -> lowMemory(criteria, seen))
        .or(() -> lowDisk(criteria, seen))
        .or(() -> fault(seen))
        .orElse(Verdict.IDLE);
  }

  public static Verdict dedicated(List<Observation> seen) {
    return fault(seen).orElse(Verdict.IDLE);
  }

  public static boolean inputAfter(Instant instant, List<Observation> seen) {
    return inputs(seen).anyMatch(input -> input.latest().isAfter(instant));
  }

  private static boolean isInUse(LendingCriteria criteria, List<Observation> seen, Instant now) {
    Duration minIdle = Collections.max(List.of(criteria.minIdle(), SHORTEST_IDLE));
    Instant since = now.minus(minIdle);
    if (all(Observation.Logins.class, seen).noneMatch(Observation.Logins::nobody)) {
      return inputAfter(since, seen);
    }
    // A VNC server or a terminal can be in use without a session that logind knows of.
    return inputAfter(now.minus(Collections.min(List.of(minIdle, TIME_TO_LOG_IN))), seen)
        || inputs(seen).anyMatch(input -> input.inSession().isAfter(since));
  }

  private static Stream<Observation.Input> inputs(List<Observation> seen) {
    return Stream.concat(
        all(Observation.Input.class, seen),
        all(Observation.Logins.class, seen).map(Observation.Logins::input));
  }

  private static Optional<Verdict> busy(LendingCriteria criteria, List<Observation> seen) {
    long most = criteria.maxOwnerMilliCpu();
    return all(Observation.Processes.class, seen)
        .filter(processes -> most > 0 && processes.milliCpu() > most)
        .findFirst()
        .map(
            processes ->
                new Verdict(
                    AvailabilityReason.OWNER_BUSY,
                    "The desktop's own programs use more than the %dm of CPU that the pool allows."
                        .formatted(most)));
  }

  private static Optional<Verdict> lowMemory(LendingCriteria criteria, List<Observation> seen) {
    long reserve = criteria.reserveMemoryBytes();
    return all(Observation.Memory.class, seen)
        .filter(memory -> reserve > 0 && memory.availableBytes() < reserve)
        .findFirst()
        .map(
            memory ->
                new Verdict(
                    AvailabilityReason.LOW_MEMORY,
                    "Less than the %d MiB of memory that the pool keeps for the owner is available."
                        .formatted(reserve >> 20)));
  }

  private static Optional<Verdict> forbiddenProcess(
      LendingCriteria criteria, List<Observation> seen) {
    return criteria.forbiddenProcesses().stream()
        .filter(pattern -> isRunning(pattern, seen))
        .findFirst()
        .map(
            pattern ->
                new Verdict(
                    AvailabilityReason.FORBIDDEN_PROCESS,
                    "A process matches the pool's forbidden pattern \"%s\".".formatted(pattern)));
  }

  /** This is asked many times a second, of hundreds of names, so they share one matcher. */
  private static boolean isRunning(String wildcards, List<Observation> seen) {
    Matcher matcher = compile(wildcards).matcher("");
    return all(Observation.Processes.class, seen)
        .flatMap(processes -> processes.names().stream())
        .anyMatch(name -> matcher.reset(name).matches());
  }

  private static Optional<Verdict> lowDisk(LendingCriteria criteria, List<Observation> seen) {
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
                    AvailabilityReason.LOW_DISK,
                    "The scratch disk has less than the %d MiB free that the pool asks for."
                        .formatted(wanted >> 20)));
  }

  private static Optional<Verdict> fault(List<Observation> seen) {
    return all(Observation.Fault.class, seen)
        .findFirst()
        .map(
            fault ->
                new Verdict(
                    AvailabilityReason.SENSOR_FAILED,
                    "The %s sensor failed: %s.".formatted(fault.sensor(), fault.cause())));
  }

  private static Pattern compile(String wildcards) {
    String regex = Pattern.quote(wildcards).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
  }
}
