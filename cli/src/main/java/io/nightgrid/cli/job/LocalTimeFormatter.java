package io.nightgrid.cli.job;

import io.nightgrid.kubectl.ApiJson;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Formats future times in the clock's zone. */
public final class LocalTimeFormatter {
  private static final DateTimeFormatter THIS_WEEK =
      DateTimeFormatter.ofPattern("EEE HH:mm", Locale.US);
  private static final DateTimeFormatter LATER =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.US);

  private LocalTimeFormatter() {}

  public static Clock localClock() {
    return Clock.system(ZoneId.systemDefault());
  }

  /** Returns "Sat 04:10", or a date where a weekday could mean two days. */
  public static String upcoming(Instant time, Clock clock) {
    Duration ahead = Duration.between(clock.instant(), time);
    boolean near = ahead.toDays() >= 0 && ahead.toDays() < 5;
    return (near ? THIS_WEEK : LATER).format(time.atZone(clock.getZone()));
  }

  /** Returns when the solver expects to finish, or nothing. */
  public static String finishOf(DynaJobView job, Clock clock) {
    return ApiJson.instant(job.status().estimatedFinish())
        .map(time -> upcoming(time, clock))
        .orElse("");
  }
}
