package io.nightgrid.e2e.simulation;

import io.nightgrid.core.calendar.Schedule;
import io.nightgrid.core.model.Grant;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.core.scheduling.Plan;
import io.nightgrid.core.scheduling.Ports;
import io.nightgrid.protocol.policy.LendingCriteria;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The site that Nightgrid is designed for, with the operator's default settings. */
public final class ReferenceSite {
  public static final ZoneId ZONE = ZoneId.of("America/Detroit");

  /** Noon on a Monday. */
  public static final Instant START = LocalDateTime.of(2027, 1, 11, 12, 0).atZone(ZONE).toInstant();

  public static final Timing TIMING =
      new Timing(
          Duration.ofMinutes(2),
          Duration.ofMinutes(30),
          Duration.ofMinutes(2),
          Duration.ofMinutes(1),
          Duration.ofMinutes(2));
  public static final int STORE_WRITERS = 18;
  public static final Ports.Range PORTS = new Ports.Range(23_000, 23_999);
  public static final long GIB = 1L << 30;

  /** Every night from 19:00 to 06:00, and the weekend's days. */
  public static final Schedule NIGHTS =
      new Schedule(
          ZONE,
          List.of(
              new Schedule.Weekly(
                  EnumSet.allOf(DayOfWeek.class), LocalTime.of(19, 0), LocalTime.of(6, 0)),
              new Schedule.Weekly(
                  EnumSet.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY),
                  LocalTime.of(6, 0),
                  LocalTime.of(19, 0))),
          Set.of(),
          List.of());

  public static final Grant GRANT = Grant.of(Map.of(Grant.USERS, "4000-4999", Grant.GROUPS, "300"));
  public static final WaitingJob.RunAs ENGINEER = new WaitingJob.RunAs(4211, 300);

  private ReferenceSite() {}

  /** Returns a pool that lends all the desktops with those labels by night. */
  public static Pool pool(String name, Map<String, String> selector) {
    var criteria = new LendingCriteria(18 * GIB, List.of(), Duration.ofMinutes(30), 500, 2 * GIB);
    return new Pool(
        name, "nights", selector, criteria, List.of(Pool.Rank.CPU_FACTOR), Pool.UNLIMITED);
  }

  /** Returns the host once its Node looks as the plan wants. */
  public static Host withPlanApplied(Host host, Plan.Desktop wanted) {
    return new Host(
        host.name(),
        host.role(),
        host.labels(),
        host.machine(),
        host.unfit(),
        !wanted.state().open(),
        wanted.policy());
  }
}
