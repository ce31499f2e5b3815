package io.nightgrid.operator.mapping;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.api.v1alpha1.TimeWindow;
import io.nightgrid.api.v1alpha1.TimeWindowSpec;
import io.nightgrid.scheduler.calendar.InvalidWindowException;
import io.nightgrid.scheduler.calendar.RawWindowSpec;
import io.nightgrid.scheduler.calendar.WindowSchedule;
import io.nightgrid.scheduler.calendar.WindowSpecParser;
import java.util.Optional;

/** Reads TimeWindows. */
public final class TimeWindowMapper {
  private static final ObjectMapper JSON = new ObjectMapper();

  private TimeWindowMapper() {}

  /** Returns nothing for an invalid window, whose own status says what is wrong. */
  public static Optional<WindowSchedule> scheduleIfValid(TimeWindow window) {
    try {
      return Optional.of(schedule(window.getSpec()));
    } catch (InvalidSpecException reportedInStatus) {
      return Optional.empty();
    }
  }

  public static WindowSchedule schedule(TimeWindowSpec spec) throws InvalidSpecException {
    try {
      return WindowSpecParser.parse(JSON.convertValue(spec, RawWindowSpec.class));
    } catch (InvalidWindowException e) {
      throw new InvalidSpecException("The window stays closed, because " + e.getMessage(), e);
    }
  }
}
