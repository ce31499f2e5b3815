package io.nightgrid.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.wire.FormatException;
import io.nightgrid.wire.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnrolmentTest {
  private static final Enrolment STUDIO =
      new Enrolment(1, "abc123", List.of("ws-*", "cave"), List.of("10.20.0.0/15", "fd00:7::/32"));

  @ParameterizedTest
  @CsvSource({"ws-1,true", "cave,true", "cave-2,false", "aws-1,false", "ws,false"})
  void nameIsCoveredWholeOrByItsStart(String name, boolean covered) {
    assertThat(STUDIO.covers(name)).isEqualTo(covered);
  }

  @ParameterizedTest
  @CsvSource({
    "10.20.0.0,true",
    "10.21.255.255,true",
    "10.22.0.0,false",
    "10.19.255.255,false",
    "fd00:7::9,true",
    "fd00:8::9,false",
    "::a14:1,false"
  })
  void addressIsCoveredByItsPrefix(String address, boolean covered) {
    assertThat(STUDIO.covers(Network.literal(address).orElseThrow())).isEqualTo(covered);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "*-ws", "w*s", "", "ws 1"})
  void ruleThatFixesNoStartIsRefused(String name) {
    assertThatThrownBy(() -> new Enrolment(1, "abc123", List.of(name), List.of()))
        .hasMessageContaining("ws-*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.0.0.0", "10.0.0.0/33", "10.0.256.0/24", "cafe/8", "10/8", ":::/8"})
  void wrongNetworkIsRefused(String network) {
    assertThatThrownBy(() -> Network.parse(network)).hasMessageContaining("10.20.0.0/16");
  }

  @Test
  void storedFormIsCheckedWhenRead() throws FormatException {
    String stored = Json.write(STUDIO);
    assertThat(Enrolment.parse(stored)).isEqualTo(STUDIO);
    assertThatThrownBy(() -> Enrolment.parse(stored.replace("ws-*", "*")))
        .isInstanceOf(FormatException.class);
  }
}
