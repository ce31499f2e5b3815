package io.nightgrid.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationParserTest {
  @ParameterizedTest
  @CsvSource({
    "1h30m, PT90M",
    "0.5s, PT0.5S",
    "500ms, PT0.5S",
    "10 s, PT10S",
    "90m, PT90M",
    "5 mins, PT5M",
    "12h, PT12H",
    "7d, P7D",
    "2 weeks, P14D"
  })
  void readsEachForm(String text, Duration expected) {
    assertThat(DurationParser.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "10", "soon", "99999999999999999999h"})
  void refusesOtherText(String text) {
    assertThatThrownBy(() -> DurationParser.parse(text)).isInstanceOf(DateTimeParseException.class);
  }
}
