package io.nightgrid.scheduler.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.scheduler.calendar.RawWindowSpec.Blackout;
import io.nightgrid.scheduler.calendar.RawWindowSpec.Hours;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowSpecParserTest {
  private static final Instant NEW_YEAR = Instant.parse("2027-01-01T12:00:00Z");
  private static final Hours ALWAYS = new Hours(null, "00:00", "24:00");

  @ParameterizedTest
  @CsvSource({
    "Fri-Mon, 1567",
    "friday – MONDAY, 1567",
    "Tues-Thurs, 234",
    "Wed-Wed, 3",
    "sunday, 7",
    "Tue-Mon, 1234567"
  })
  void daysAreReadInAnyCaseAndRangesWrap(String days, String numbers)
      throws InvalidWindowException {
    assertThat(window(new Hours(List.of(days), "6:00", "07:00")).open().get(0).days())
        .containsExactlyInAnyOrderElementsOf(
            numbers.chars().mapToObj(digit -> DayOfWeek.of(digit - '0')).toList());
  }

  @Test
  void hoursFromTheEndOfADayStartOnTheNext() throws InvalidWindowException {
    assertThat(
            UpcomingWindowSpan.of(window(new Hours(List.of("Sun"), "24:00", "05:00")), NEW_YEAR, 1))
        .containsExactly(span("2027-01-04T00:00", "2027-01-04T05:00"));
  }

  @ParameterizedTest
  @CsvSource({
    "  , , 22:00, 2027-01-05T22:00, 2027-01-12T22:00",
    " 2, , 22:00, 2027-01-12T22:00, 2027-02-09T22:00",
    " 2, 2, 22:00, 2027-01-14T22:00, 2027-02-11T22:00",
    " 5, , 22:00, 2027-03-30T22:00, 2027-06-29T22:00",
    "-1, , 24:00, 2027-01-27T00:00, 2027-02-24T00:00",
    "-1, 7, 22:00, 2027-01-05T22:00, 2027-02-02T22:00"
  })
  void patchNightsRecur(Integer week, Integer later, String from, String first, String second)
      throws InvalidWindowException {
    var tuesdays =
        new Blackout(List.of("Tue"), week == null ? null : List.of(week), later, from, "02:00");

    assertThat(UpcomingWindowSpan.of(window(ALWAYS, tuesdays), NEW_YEAR, 2))
        .extracting(UpcomingWindowSpan::closes)
        .containsExactly(instant(first), instant(second));
  }

  @Test
  void spansAreWholeHoweverLongAndHoweverFarOff() throws InvalidWindowException {
    WindowSchedule schedule =
        window(
            ALWAYS,
            once("2025-01-01T00:00", "2025-06-01T00:00"),
            once("2028-01-01T00:00", "2040-01-01T00:00"));

    assertThat(UpcomingWindowSpan.of(schedule, NEW_YEAR, 5))
        .containsExactly(
            span("2025-06-01T00:00", "2028-01-01T00:00"),
            new UpcomingWindowSpan(instant("2040-01-01T00:00"), null));
  }

  @Test
  void blackoutThatCannotBeMeantIsNamed() {
    Map.of(
            once("2027-01-09T00:00", "2027-01-09T00:00:00"),
            "spec.blackouts[0] runs from",
            once("2027-01-09", "2027-01-10"),
            "spec.blackouts[0].from is \"2027-01-09\"",
            once("22:00", "2027-01-10T00:00"),
            "spec.blackouts[0].to",
            new Blackout(null, List.of(2), null, "22:00", "02:00"),
            "weeks must go with days",
            new Blackout(List.of("Tue"), List.of(0), null, "22:00", "02:00"),
            "hold 1 to 5",
            new Blackout(List.of("Tue"), null, null, "2027-01-09T00:00", "2027-01-10T00:00"),
            "can't recur")
        .forEach(
            (blackout, words) ->
                assertThatThrownBy(() -> window(ALWAYS, blackout)).hasMessageContaining(words));
  }

  /** Lord Howe changes by half an hour, Havana and Santiago at midnight. */
  @Property(seed = "4", tries = 120)
  void windowIsOpenJustWhenTheWallClockSaysAndNeverInDoubt(
      @ForAll @IntRange(max = 7) int change,
      @ForAll @Size(4) List<@IntRange(min = -4, max = 8) Integer> halfHours)
      throws InvalidWindowException {
    ZoneId zone =
        ZoneId.of(
            List.of("America/Detroit", "Australia/Lord_Howe", "America/Havana", "America/Santiago")
                .get(change / 2));
    Instant at =
        zone.getRules()
            .nextTransition(NEW_YEAR.plus(Duration.ofDays(change % 2 * 180L)))
            .getInstant();
    List<LocalTime> times =
        halfHours.stream().map(half -> LocalTime.MIDNIGHT.plusMinutes(30L * half)).toList();
    WindowSchedule schedule =
        WindowSpecParser.parse(
            new RawWindowSpec(
                zone.getId(),
                List.of(new Hours(null, times.get(0).toString(), times.get(1).toString())),
                null,
                List.of(once(times.get(2).toString(), times.get(3).toString()))));
    List<UpcomingWindowSpan> spans =
        UpcomingWindowSpan.of(schedule, at.minus(Duration.ofDays(1)), 10);

    for (int quarter = -48; quarter < 48; quarter++) {
      Instant now = at.plusSeconds(900L * quarter);
      LocalDateTime wall = LocalDateTime.ofInstant(now, zone);
      boolean allowed =
          within(wall, times.get(0), times.get(1)) && !within(wall, times.get(2), times.get(3));
      boolean open = spans.stream().anyMatch(span -> span.contains(now));
      boolean inDoubt = zone.getRules().getValidOffsets(wall).size() > 1;
      assertThat(open).as("at %s", now).isIn(allowed, allowed && !inDoubt);
    }
  }

  private static boolean within(LocalDateTime wall, LocalTime from, LocalTime to) {
    LocalTime time = wall.toLocalTime();
    return from.isBefore(to)
        ? !time.isBefore(from) && time.isBefore(to)
        : !time.isBefore(from) || time.isBefore(to);
  }

  private static WindowSchedule window(Hours open, Blackout... blackouts)
      throws InvalidWindowException {
    return WindowSpecParser.parse(
        new RawWindowSpec("UTC", List.of(open), null, List.of(blackouts)));
  }

  private static Blackout once(String from, String to) {
    return new Blackout(null, null, null, from, to);
  }

  private static UpcomingWindowSpan span(String opens, String closes) {
    return new UpcomingWindowSpan(instant(opens), instant(closes));
  }

  private static Instant instant(String time) {
    return Instant.parse(time + ":00Z");
  }
}
