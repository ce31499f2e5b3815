package io.nightgrid.scheduler.calendar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A TimeWindow's spec as it was written, field for field. {@link WindowSpecParser} checks it. */
public record RawWindowSpec(
    @Nullable String timeZone,
    @Nullable List<Hours> open,
    @Nullable List<Holiday> holidays,
    @Nullable List<Blackout> blackouts) {

  /** One entry of {@code open}. */
  public record Hours(@Nullable List<String> days, @Nullable String from, @Nullable String to) {}

  /** One entry of {@code holidays}. */
  public record Holiday(@Nullable String date) {}

  /** One entry of {@code blackouts}. It recurs unless its times have dates. */
  public record Blackout(
      @Nullable List<String> days,
      @Nullable List<Integer> weeks,
      @Nullable Integer daysLater,
      @Nullable String from,
      @Nullable String to) {}
}
