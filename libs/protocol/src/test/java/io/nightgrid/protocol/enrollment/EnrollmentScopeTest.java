package io.nightgrid.protocol.enrollment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnrollmentScopeTest {
  private static final EnrollmentScope STUDIO =
      new EnrollmentScope(
          1, "abc123", List.of("ws-*", "cave"), List.of("10.20.0.0/15", "fd00:7::/32"));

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
    assertThat(STUDIO.covers(CidrRange.parseAddress(address).orElseThrow())).isEqualTo(covered);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "*-ws", "w*s", "", "ws 1"})
  void ruleThatFixesNoStartIsRefused(String name) {
    assertThatThrownBy(() -> new EnrollmentScope(1, "abc123", List.of(name), List.of()))
        .hasMessageContaining("ws-*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.0.0.0", "10.0.0.0/33", "10.0.256.0/24", "cafe/8", "10/8", ":::/8"})
  void wrongNetworkIsRefused(String network) {
    assertThatThrownBy(() -> CidrRange.parse(network)).hasMessageContaining("10.20.0.0/16");
  }

  @Test
  void storedFormIsCheckedWhenRead() throws WireFormatException {
    String stored = VersionedJson.write(STUDIO);
    assertThat(EnrollmentScope.parse(stored)).isEqualTo(STUDIO);
    assertThatThrownBy(() -> EnrollmentScope.parse(stored.replace("ws-*", "*")))
        .isInstanceOf(WireFormatException.class);
  }
}
