package io.nightgrid.operator.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.api.v1alpha1.TimeWindowSpec;
import io.nightgrid.operator.Samples;
import io.nightgrid.scheduler.calendar.WindowSchedule;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TimeWindowMapperTest {
  @Test
  void everyFieldOfTheApiReachesTheCalendar() throws InvalidSpecException {
    WindowSchedule schedule =
        read(
            """
            timeZone: UTC
            open: [{days: [SAT, sunday], from: "6:00", to: "24:00"}]
            holidays: [{date: "2026-12-25"}]
            blackouts:
              - {from: "2027-01-09T00:00", to: "2027-01-10T12:00"}
              - {days: [Tue], weeks: [2], daysLater: 1, from: "22:00", to: "02:00"}
            """);

    assertThat(schedule.open())
        .containsExactly(
            new WindowSchedule.WeeklyHours(
                Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY),
                LocalTime.of(6, 0),
                LocalTime.MIDNIGHT));
    assertThat(schedule.holidays()).containsExactly(LocalDate.of(2026, 12, 25));
    assertThat(schedule.blackouts()).hasSize(1);
    assertThat(schedule.recurringBlackouts())
        .containsExactly(
            new WindowSchedule.RecurringBlackout(
                new WindowSchedule.WeeklyHours(
                    Set.of(DayOfWeek.TUESDAY), LocalTime.of(22, 0), LocalTime.of(2, 0)),
                Set.of(2),
                1));
  }

  @Test
  void whatTheSchemaCannotCatchIsNamed() {
    assertThatThrownBy(() -> read("{timeZone: UTC, holidays: [{date: '2026-02-30'}]}"))
        .isInstanceOf(InvalidSpecException.class)
        .hasMessageContainingAll("stays closed", "spec.holidays[0].date", "2026-02-30");
  }

  private static WindowSchedule read(String yaml) throws InvalidSpecException {
    return TimeWindowMapper.schedule(Samples.read("---\n" + yaml, TimeWindowSpec.class));
  }
}
