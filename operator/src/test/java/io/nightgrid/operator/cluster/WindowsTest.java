package io.nightgrid.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.api.v1alpha1.TimeWindowSpec;
import io.nightgrid.core.calendar.Schedule;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowsTest {
  @Test
  void daysInAnyCaseShortHoursAndTheEndOfTheDayAreRead() throws InvalidSpecException {
    var spec =
        new TimeWindowSpec(
            "UTC",
            List.of(
                new TimeWindowSpec.Hours(List.of("SAT", "sun"), "6:00", "24:00"),
                new TimeWindowSpec.Hours(List.of("Sun"), "24:00", "05:00")),
            List.of(),
            List.of());

    assertThat(Windows.schedule(spec).open())
        .containsExactly(
            new Schedule.Weekly(
                Set.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY),
                LocalTime.of(6, 0),
                LocalTime.MIDNIGHT),
            new Schedule.Weekly(Set.of(DayOfWeek.MONDAY), LocalTime.MIDNIGHT, LocalTime.of(5, 0)));
  }

  @ParameterizedTest
  @CsvSource({
    "Detroit, 2026-12-25, 2027-01-09T00:00,    timeZone,  Detroit",
    "UTC,     2026-02-30, 2027-01-09T00:00,    holidays,  2026-02-30",
    "UTC,     2026-12-25, 2027-13-09T00:00,    blackouts, 2027-13-09",
    "UTC,     2026-12-25, 2028-01-01T00:00:00, blackouts, must begin before"
  })
  void whatTheSchemaCannotCatchIsNamed(
      String zone, String holiday, String from, String field, String words) {
    var spec =
        new TimeWindowSpec(
            zone,
            List.of(),
            List.of(new TimeWindowSpec.Holiday(holiday)),
            List.of(new TimeWindowSpec.Blackout(from, "2028-01-01T00:00")));

    assertThatThrownBy(() -> Windows.schedule(spec))
        .isInstanceOf(InvalidSpecException.class)
        .hasMessageContainingAll("spec." + field, words);
  }
}
