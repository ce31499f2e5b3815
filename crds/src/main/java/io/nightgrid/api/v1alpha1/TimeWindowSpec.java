package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a window is open. All times are wall-clock times in its zone. */
public record TimeWindowSpec(
    @Required
        @Size(min = 1, max = 64)
        @JsonPropertyDescription("An IANA zone, such as America/Detroit.")
        String timeZone,
    @Default("[]")
        @Size(max = 64)
        @JsonPropertyDescription("Weekly open hours. Spans that touch are one window.")
        List<Hours> open,
    @Default("[]") @Size(max = 1000) @JsonPropertyDescription("Dates that are open all day.")
        List<Holiday> holidays,
    @Default("[]")
        @Size(max = 1000)
        @JsonPropertyDescription("Times that are closed, whatever else is said.")
        List<Blackout> blackouts) {

  /** Hours that recur every week. */
  @SchemaCustomizer(value = ItemPattern.class, input = "days=^(?i)(Mon|Tue|Wed|Thu|Fri|Sat|Sun)$")
  public record Hours(
      @Nullable
          @Size(min = 1, max = 7)
          @JsonPropertyDescription(
              "The days on which the span starts, such as Sat. Every day if left out.")
          List<String> days,
      @Required
          @Pattern(Formats.TIME_OF_DAY)
          @JsonPropertyDescription("The opening time, such as 19:00.")
          String from,
      @Required
          @Pattern(Formats.TIME_OF_DAY)
          @JsonPropertyDescription(
              "The closing time. One that isn't after the opening is on the next day.")
          String to) {}

  /** A day that is open from midnight to midnight. */
  public record Holiday(
      @Required @Pattern(Formats.DATE) @JsonPropertyDescription("A date, such as 2026-12-25.")
          String date) {}

  /** A closed stretch of time. */
  @ValidationRule(
      value = "self.from < self.to",
      message = "a blackout must end after it starts",
      fieldPath = ".to")
  public record Blackout(
      @Required
          @Pattern(Formats.DATE_TIME)
          @Size(max = 19)
          @JsonPropertyDescription("The start, such as 2027-01-09T00:00. Seconds may follow.")
          String from,
      @Required
          @Pattern(Formats.DATE_TIME)
          @Size(max = 19)
          @JsonPropertyDescription("The end, in the same form.")
          String to) {}
}
