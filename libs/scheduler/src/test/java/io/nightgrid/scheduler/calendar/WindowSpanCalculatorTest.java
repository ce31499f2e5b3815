package io.nightgrid.scheduler.calendar;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.scheduler.calendar.WindowSchedule.LocalRange;
import io.nightgrid.scheduler.calendar.WindowSchedule.WeeklyHours;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowSpanCalculatorTest {
  private static final ZoneId DETROIT = ZoneId.of("America/Detroit");
  private static final WeeklyHours NIGHTS = daily("19:00", "06:00");
  private static final WeeklyHours WEEKENDS =
      new WeeklyHours(
          Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY), LocalTime.of(6, 0), LocalTime.of(19, 0));

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "an ordinary night,                     19:00, 06:00, 2027-01-13T05:00:00Z, 2027-01-13T00:00:00Z, 2027-01-13T11:00:00Z",
    "the night that is an hour shorter,     19:00, 06:00, 2027-03-14T05:00:00Z, 2027-03-14T00:00:00Z, 2027-03-14T10:00:00Z",
    "opening in the skipped hour,           02:30, 06:00, 2027-03-14T08:00:00Z, 2027-03-14T07:00:00Z, 2027-03-14T10:00:00Z",
    "closing in the skipped hour,           19:00, 02:30, 2027-03-14T05:00:00Z, 2027-03-14T00:00:00Z, 2027-03-14T07:00:00Z",
    "opening on the second pass of an hour, 01:30, 06:00, 2027-11-07T08:00:00Z, 2027-11-07T06:30:00Z, 2027-11-07T11:00:00Z",
    "closing on the first pass of an hour,  19:00, 01:30, 2027-11-07T04:00:00Z, 2027-11-06T23:00:00Z, 2027-11-07T05:30:00Z"
  })
  void edgesFollowTheWallClock(
      String name, String from, String to, Instant now, Instant opens, Instant closes) {
    assertThat(WindowCalendar.of(schedule(daily(from, to)), now).spanAt(now))
        .contains(new WindowSpan(opens, closes));
  }

  @Test
  void weekendIsOneSpanFromFridayEveningToMondayMorning() {
    assertThat(spanAt(schedule(NIGHTS, WEEKENDS), "2027-01-17T20:00:00Z"))
        .contains(span("2027-01-16T00:00:00Z", "2027-01-18T11:00:00Z"));
  }

  @Test
  void hoursThatTouchInTheRepeatedHourLeaveNoGap() {
    assertThat(
            spanAt(
                schedule(daily("19:00", "01:30"), daily("01:30", "06:00")), "2027-11-07T06:00:00Z"))
        .contains(span("2027-11-06T23:00:00Z", "2027-11-07T11:00:00Z"));
  }

  @Test
  void holidayJoinsTheNightsAroundItAndABlackoutCutsIt() {
    var blackout =
        new LocalRange(
            LocalDateTime.parse("2027-01-13T10:00:20"), LocalDateTime.parse("2027-01-13T11:00"));
    var schedule =
        new WindowSchedule(
            DETROIT,
            List.of(NIGHTS),
            Set.of(LocalDate.parse("2027-01-13")),
            List.of(blackout),
            List.of());

    assertThat(WindowCalendar.of(schedule, Instant.parse("2027-01-13T01:00:00Z")).spans())
        .startsWith(
            span("2027-01-13T00:00:00Z", "2027-01-13T15:00:20Z"),
            span("2027-01-13T16:00:00Z", "2027-01-14T11:00:00Z"));
  }

  @Test
  void calendarChangesOnlyAtNoon() {
    WindowSchedule schedule = schedule(NIGHTS, WEEKENDS);
    WindowCalendar calendar = WindowCalendar.of(schedule, Instant.parse("2027-01-12T17:00:00Z"));

    assertThat(calendar.renewAt()).isEqualTo("2027-01-13T17:00:00Z");
    assertThat(WindowCalendar.of(schedule, calendar.renewAt().minusSeconds(1))).isEqualTo(calendar);
    assertThat(WindowCalendar.of(schedule, calendar.renewAt())).isNotEqualTo(calendar);
  }

  @Test
  void windowThatIsAlwaysOpenNamesNoClosingTime() {
    Instant now = Instant.parse("2027-01-12T17:00:00Z");
    WindowCalendar calendar = WindowCalendar.of(schedule(daily("00:00", "00:00")), now);

    assertThat(calendar.spanAt(now)).isPresent();
    assertThat(calendar.nextClosing(now)).isEmpty();
    assertThat(calendar.nextChange(now)).isEqualTo(calendar.renewAt());
  }

  @Property(seed = "1", tries = 150)
  void spansNeverTouchAndHoldOnlyOpenHours(
      @ForAll @IntRange(max = 47) int from,
      @ForAll @IntRange(max = 47) int to,
      @ForAll boolean spring) {
    LocalTime opens = LocalTime.MIDNIGHT.plusMinutes(30L * from);
    LocalTime closes = LocalTime.MIDNIGHT.plusMinutes(30L * to);
    LocalDate first = LocalDate.parse(spring ? "2027-03-12" : "2027-11-05");
    int length = Math.floorMod(to - from - 1, 48) + 1;

    List<WindowSpan> spans =
        WindowSpanCalculator.between(
            schedule(new WeeklyHours(EnumSet.allOf(DayOfWeek.class), opens, closes)),
            first,
            first.plusDays(4));

    assertThat(spans).isNotEmpty();
    Instant lastClose = Instant.MIN;
    for (WindowSpan span : spans) {
      assertThat(span.opens()).isAfter(lastClose);
      lastClose = span.closes();
      for (Instant at = span.opens(); span.contains(at); at = at.plusSeconds(1800)) {
        int halfHour = LocalTime.ofInstant(at, DETROIT).toSecondOfDay() / 1800;
        assertThat(Math.floorMod(halfHour - from, 48)).as("at %s", at).isLessThan(length);
      }
    }
  }

  private static Optional<WindowSpan> spanAt(WindowSchedule schedule, String now) {
    return WindowCalendar.of(schedule, Instant.parse(now)).spanAt(Instant.parse(now));
  }

  private static WindowSpan span(String opens, String closes) {
    return new WindowSpan(Instant.parse(opens), Instant.parse(closes));
  }

  private static WindowSchedule schedule(WeeklyHours... open) {
    return new WindowSchedule(DETROIT, List.of(open), Set.of(), List.of(), List.of());
  }

  private static WeeklyHours daily(String from, String to) {
    return new WeeklyHours(
        EnumSet.allOf(DayOfWeek.class), LocalTime.parse(from), LocalTime.parse(to));
  }
}
