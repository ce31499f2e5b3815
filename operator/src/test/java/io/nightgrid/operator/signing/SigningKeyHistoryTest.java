package io.nightgrid.operator.signing;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.signing.TrustedOrderKeys;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SigningKeyHistoryTest {
  private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");
  private static final Duration OVERLAP = Duration.ofMinutes(5);
  private static final SigningKeyHistory FIRST = SigningKeyHistory.first(1);

  @Test
  void gangPlacedBeforeARotationKeepsItsKeyThroughTheSecret() throws WireFormatException {
    SigningKeyHistory second = SigningKeyHistory.of(FIRST.rotated(2, NOON, OVERLAP).entries());

    assertThat(second.generation()).isEqualTo(2);
    assertThat(second.inForceAt(NOON.plusSeconds(299)).getPrivate().getEncoded())
        .isEqualTo(FIRST.newest().getPrivate().getEncoded());
    assertThat(second.inForceAt(NOON.plusSeconds(300)).getPublic())
        .isEqualTo(second.newest().getPublic())
        .isNotEqualTo(FIRST.newest().getPublic());
  }

  @Test
  void agentWhoseClockIsMinutesOutTrustsWhatIsSignedThroughRotationsThatOverlap()
      throws WireFormatException {
    SigningKeyHistory third =
        FIRST.rotated(2, NOON, OVERLAP).rotated(3, NOON.plusSeconds(90), OVERLAP);
    TrustedOrderKeys agent =
        TrustedOrderKeys.of(List.of(FIRST.newest().getPublic()))
            .withRotations(third.rotationChain());

    for (int minute = 0; minute < 15; minute++) {
      Instant now = NOON.plus(Duration.ofMinutes(minute));
      assertThat(agent.validAt(now.plus(Duration.ofMinutes(4))))
          .contains(third.inForceAt(now).getPublic());
    }
    assertThat(agent.validAt(NOON.plusSeconds(690))).containsExactly(third.newest().getPublic());
  }

  @Test
  void secretWithOnlyTheTwoHalvesIsTheFirstGeneration() throws WireFormatException {
    var entries = new HashMap<>(SigningKeyHistory.first(7).entries());
    entries
        .keySet()
        .retainAll(Set.of(OrderSigningKeys.PRIVATE_ENTRY, OrderSigningKeys.PUBLIC_ENTRY));

    assertThat(SigningKeyHistory.of(entries).generation()).isEqualTo(1);
  }
}
