package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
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
        @JsonPropertyDescription(
            "Times that are closed, whatever else is said: once if they have dates, else again and again.")
        List<Blackout> blackouts) {

  /** Hours that recur every week. */
  @SchemaCustomizer(value = ItemPatternCustomizer.class, input = "days=" + SchemaPatterns.DAYS)
  public record Hours(
      @Nullable
          @Size(min = 1, max = 7)
          @JsonPropertyDescription(
              "The days on which the span starts, such as Sat or Fri-Mon. Every day if left out.")
          List<String> days,
      @Required
          @Pattern(SchemaPatterns.TIME_OF_DAY)
          @JsonPropertyDescription("The opening time, such as 19:00.")
          String from,
      @Required
          @Pattern(SchemaPatterns.TIME_OF_DAY)
          @JsonPropertyDescription(
              "The closing time. One that isn't after the opening is on the next day.")
          String to) {}

  /** A day that is open from midnight to midnight. */
  public record Holiday(
      @Required
          @Pattern(SchemaPatterns.DATE)
          @JsonPropertyDescription("A date, such as 2026-12-25.")
          String date) {}

  /** A closed stretch of time, or hours that are closed again and again. */
  @SchemaCustomizer(value = ItemPatternCustomizer.class, input = "days=" + SchemaPatterns.DAYS)
  @ValidationRule(
      value = "self.from.contains('T') == self.to.contains('T')",
      message = "give both from and to a date, or neither",
      fieldPath = ".to")
  @ValidationRule(
      value = "!self.from.contains('T') || self.from < self.to",
      message = "a blackout must end after it starts",
      fieldPath = ".to")
  @ValidationRule(
      value =
          "!self.from.contains('T') || !(has(self.days) || has(self.weeks) || has(self.daysLater))",
      message = "a blackout with dates can't recur: remove the dates, or days, weeks and daysLater")
  @ValidationRule(
      value =
          "!has(self.weeks) || (has(self.days) && self.weeks.all(w, w == -1 || (w >= 1 && w <= 5)))",
      message = "weeks must go with days, and hold 1 to 5, or -1 for a month's last such day",
      fieldPath = ".weeks")
  public record Blackout(
      @Nullable
          @Size(min = 1, max = 7)
          @JsonPropertyDescription(
              "The days on which a recurring blackout starts. Every day if left out.")
          List<String> days,
      @Nullable
          @Size(min = 1, max = 6)
          @JsonPropertyDescription(
              "Which of those days in a month: 2 is the second, -1 the last. All if left out.")
          List<Integer> weeks,
      @Nullable
          @Min(0)
          @Max(27)
          @JsonPropertyDescription(
              "Moves a recurring blackout by whole days, as for the night after each second Tuesday.")
          Integer daysLater,
      @Required
          @Pattern(SchemaPatterns.TIME_OR_DATE_TIME)
          @Size(max = 19)
          @JsonPropertyDescription("The start: 2027-01-09T00:00 for once, or 22:00 to recur.")
          String from,
      @Required
          @Pattern(SchemaPatterns.TIME_OR_DATE_TIME)
          @Size(max = 19)
          @JsonPropertyDescription("The end, in the same form.")
          String to) {}
}
