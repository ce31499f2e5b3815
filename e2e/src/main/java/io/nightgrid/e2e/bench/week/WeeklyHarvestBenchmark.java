package io.nightgrid.e2e.bench.week;

import io.nightgrid.e2e.simulation.SiteSimulation;
import java.time.Duration;
import java.util.Locale;

/** Measures how much of a week's idle desktop time becomes saved work. */
public final class WeeklyHarvestBenchmark {
  private static final int DEDICATED_HOSTS = 42;
  private static final int TIMED_JOBS = 3000;

  private WeeklyHarvestBenchmark() {}

  public static void main(String[] arguments) {
    System.out.println(
        """
        The real planner and life cycle, with default settings, on a simulated clock for one week.
        Site: 1,500 four-core desktops of three types, lent from 19:00 to 06:00 and all weekend, and
        1,008 dedicated cores. A full queue of 12-rank jobs of 8 to 14 hours. Checkpoints are 5 GB,
        and all copies share 1 GB/s. On each of the seven nights, 10% of owners are there up to three
        hours late, 5% come up to two hours early, 1% return at a random time until morning, and
        0.2% of hosts die until noon. Each desktop runs a 30-second system job every hour, for which
        its whole gang waits, and each night 2% have an hour of their owner's background work.
        Turnaround is that of the queue's first 3,000 jobs.
        """);
    var week = new SiteSimulation(1500, DEDICATED_HOSTS, 7);
    week.run(Duration.ofDays(7));
    double harvest = week.harvestPercent();
    long finished = week.finished();
    double turnaround = hours(week.turnaroundOfFirst(TIMED_JOBS));
    double alone = hours(new SiteSimulation(0, DEDICATED_HOSTS, 21).turnaroundOfFirst(TIMED_JOBS));

    System.out.printf(
        Locale.ROOT,
        "%.1f%% harvested. Mean turnaround %.1f h, and %.1f h on the dedicated cluster alone.%n",
        harvest,
        turnaround,
        alone);
    System.out.printf(
        Locale.ROOT,
        "{\"harvestPercent\":%.1f,\"meanTurnaroundHours\":%.1f,\"dedicatedOnlyTurnaroundHours\":%.1f,\"jobsFinished\":%d,\"mostWriters\":%d,\"mostStretch\":%.1f}%n",
        harvest,
        turnaround,
        alone,
        finished,
        week.mostWriters(),
        week.mostStretch());
  }

  private static double hours(Duration time) {
    return (double) time.toSeconds() / 3600;
  }
}
