package io.nightgrid.operator.cluster;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.api.v1alpha1.TimeWindowSpec;
import io.nightgrid.core.calendar.InvalidWindowException;
import io.nightgrid.core.calendar.Schedule;
import io.nightgrid.core.calendar.WindowReader;
import io.nightgrid.core.calendar.WindowText;

/** Reads TimeWindows. */
public final class Windows {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Windows() {}

  public static Schedule schedule(TimeWindowSpec spec) throws InvalidSpecException {
    try {
      return WindowReader.read(JSON.convertValue(spec, WindowText.class));
    } catch (InvalidWindowException e) {
      throw new InvalidSpecException("The window stays closed, because " + e.getMessage(), e);
    }
  }
}
