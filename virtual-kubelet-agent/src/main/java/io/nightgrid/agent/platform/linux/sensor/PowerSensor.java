package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.agent.platform.linux.os.PathGlobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Senses whether the host runs on a battery, and when somebody wakes it. */
public final class PowerSensor extends HostSensor {
  private static final Logger LOG = LoggerFactory.getLogger(PowerSensor.class);

  /** Well above the hundredths of a second in which the kernel gives its uptime. */
  private static final double SHORTEST_SLEEP_SECONDS = 0.5;

  private final PathGlobs supplies;
  private final Path uptime;
  private final Predicate<Instant> isAlarmTime;
  private double sleptAtMost = Double.POSITIVE_INFINITY;
  private Input woken = Input.NEVER;

  /**
   * Takes the kernel's {@code power_supply} folder and {@code uptime} file.
   *
   * @param isAlarmTime says whether the agent's own alarm explains a wake at that time
   */
  public PowerSensor(Path supplies, Path uptime, Predicate<Instant> isAlarmTime) {
    super("power", 10_000, 1000, 1000);
    this.supplies = new PathGlobs(List.of(supplies.resolve("*")));
    this.uptime = uptime;
    this.isAlarmTime = isAlarmTime;
  }

  @Override
  public boolean sensesPresence() {
    return false;
  }

  @Override
  public SensorReading.Power read() throws IOException {
    if (hasSlept()) {
      Instant now = Instant.now();
      if (isAlarmTime.test(now)) {
        LOG.info("The host was woken by the agent's alarm");
      } else {
        LOG.info("The host was woken, which counts as input");
        woken = Input.anonymous(now);
      }
    }
    // The batteries of mice and headsets have the scope Device.
    List<Path> own = supplies.list().stream().filter(one -> !is(one, "scope", "Device")).toList();
    List<Path> batteries =
        own.stream().filter(one -> is(one, "type", "Battery") && !is(one, "present", "0")).toList();
    List<Path> chargers = own.stream().filter(one -> !is(one, "type", "Battery")).toList();
    // A battery may discharge on mains, to keep to a charge limit, so a charger's word comes first.
    boolean unplugged =
        chargers.isEmpty()
            ? batteries.stream().anyMatch(battery -> is(battery, "status", "Discharging"))
            : chargers.stream().allMatch(charger -> is(charger, "online", "0"));
    return new SensorReading.Power(!batteries.isEmpty(), !batteries.isEmpty() && unplugged, woken);
  }

  /**
   * The uptime goes on in a sleep and Java's timer doesn't, so their difference grows with each
   * sleep, whoever caused it. The timer is read on both sides, so a stalled thread is no sleep.
   */
  private boolean hasSlept() throws IOException {
    double before = System.nanoTime() / 1e9;
    double sinceBoot = Double.parseDouble(Files.readString(uptime).split(" ", 2)[0]);
    double after = System.nanoTime() / 1e9;
    boolean slept = sinceBoot - after > sleptAtMost + SHORTEST_SLEEP_SECONDS;
    sleptAtMost = slept ? sinceBoot - before : Math.min(sleptAtMost, sinceBoot - before);
    return slept;
  }

  private static boolean is(Path supply, String attribute, String value) {
    try {
      return Files.readString(supply.resolve(attribute)).strip().equals(value);
    } catch (IOException notOfferedOrUnplugged) {
      return false;
    }
  }
}
