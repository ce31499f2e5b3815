package io.nightgrid.agent.availability;

import static io.nightgrid.agent.platform.SensorReading.all;

import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.policy.LendingCriteria;
import io.nightgrid.protocol.report.AvailabilityReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks the sensors' readings against a pool's criteria. */
public final class AvailabilityEvaluator {
  /** Not even a job's own scratch may take the last of the disk. */
  private static final long DISK_FLOOR_BYTES = 1L << 30;

  /** Input counts for this long even in a pool that asks for no idle time. */
  private static final Duration MIN_IDLE = Duration.ofSeconds(1);

  /** Input counts for this long while nobody is logged in. */
  private static final Duration TIME_TO_LOG_IN = Duration.ofMinutes(2);

  private AvailabilityEvaluator() {}

  /** Returns the first criterion that fails. The owner's presence is checked before all others. */
  public static HostAvailability evaluateDesktop(
      LendingCriteria criteria, List<SensorReading> readings, Instant now) {
    if (isInUse(criteria, readings, now)) {
      return HostAvailability.OWNER_ACTIVE;
    }
    return forbiddenProcess(criteria, readings)
        .or(() -> ownerBusy(criteria, readings))
        .or(() -> lowMemory(criteria, readings))
        .or(() -> lowDisk(criteria, readings))
        .or(() -> sensorFault(readings))
        .orElse(HostAvailability.IDLE);
  }

  public static HostAvailability evaluateDedicated(List<SensorReading> readings) {
    return sensorFault(readings).orElse(HostAvailability.IDLE);
  }

  public static boolean hasInputAfter(Instant instant, List<SensorReading> readings) {
    return inputs(readings).anyMatch(input -> input.latest().isAfter(instant));
  }

  private static boolean isInUse(
      LendingCriteria criteria, List<SensorReading> readings, Instant now) {
    Duration minIdle = Comparables.max(criteria.minIdle(), MIN_IDLE);
    Instant since = now.minus(minIdle);
    if (all(SensorReading.Logins.class, readings).noneMatch(SensorReading.Logins::nobody)) {
      return hasInputAfter(since, readings);
    }
    // A VNC server or a terminal can be in use without a session that logind knows of.
    return hasInputAfter(now.minus(Comparables.min(minIdle, TIME_TO_LOG_IN)), readings)
        || inputs(readings).anyMatch(input -> input.inSession().isAfter(since));
  }

  private static Stream<SensorReading.Input> inputs(List<SensorReading> readings) {
    return Stream.concat(
        all(SensorReading.Input.class, readings),
        all(SensorReading.Logins.class, readings).map(SensorReading.Logins::input));
  }

  private static Optional<HostAvailability> ownerBusy(
      LendingCriteria criteria, List<SensorReading> readings) {
    long limit = criteria.maxOwnerMilliCpu();
    return all(SensorReading.Processes.class, readings)
        .filter(processes -> limit > 0 && processes.milliCpu() > limit)
        .findFirst()
        .map(
            processes ->
                new HostAvailability(
                    AvailabilityReason.OWNER_BUSY,
                    "The desktop's own programs use more than the %dm of CPU that the pool allows."
                        .formatted(limit)));
  }

  private static Optional<HostAvailability> lowMemory(
      LendingCriteria criteria, List<SensorReading> readings) {
    long reserve = criteria.reserveMemoryBytes();
    return all(SensorReading.Memory.class, readings)
        .filter(memory -> reserve > 0 && memory.availableBytes() < reserve)
        .findFirst()
        .map(
            memory ->
                new HostAvailability(
                    AvailabilityReason.LOW_MEMORY,
                    "Less than the %d MiB of memory that the pool keeps for the owner is available."
                        .formatted(reserve >> 20)));
  }

  private static Optional<HostAvailability> forbiddenProcess(
      LendingCriteria criteria, List<SensorReading> readings) {
    return criteria.forbiddenProcesses().stream()
        .filter(pattern -> isRunning(pattern, readings))
        .findFirst()
        .map(
            pattern ->
                new HostAvailability(
                    AvailabilityReason.FORBIDDEN_PROCESS,
                    "A process matches the pool's forbidden pattern \"%s\".".formatted(pattern)));
  }

  /** This runs many times a second over hundreds of names, so the names share one matcher. */
  private static boolean isRunning(String wildcards, List<SensorReading> readings) {
    Matcher matcher = compile(wildcards).matcher("");
    return all(SensorReading.Processes.class, readings)
        .flatMap(processes -> processes.names().stream())
        .anyMatch(name -> matcher.reset(name).matches());
  }

  private static Optional<HostAvailability> lowDisk(
      LendingCriteria criteria, List<SensorReading> readings) {
    long wanted = criteria.minFreeDiskBytes();
    return all(SensorReading.Disk.class, readings)
        .filter(
            disk ->
                disk.freeWithoutPods() < wanted
                    || disk.freeBytes() < Math.min(wanted, DISK_FLOOR_BYTES))
        .findFirst()
        .map(
            disk ->
                new HostAvailability(
                    AvailabilityReason.LOW_DISK,
                    "The scratch disk has less than the %d MiB free that the pool asks for."
                        .formatted(wanted >> 20)));
  }

  private static Optional<HostAvailability> sensorFault(List<SensorReading> readings) {
    return all(SensorReading.Fault.class, readings)
        .findFirst()
        .map(
            fault ->
                new HostAvailability(
                    AvailabilityReason.SENSOR_FAILED,
                    "The %s sensor failed: %s.".formatted(fault.sensor(), fault.cause())));
  }

  private static Pattern compile(String wildcards) {
    String regex = Pattern.quote(wildcards).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
  }
}
