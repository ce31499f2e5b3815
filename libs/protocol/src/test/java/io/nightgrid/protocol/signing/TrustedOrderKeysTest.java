package io.nightgrid.protocol.signing;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.security.KeyPair;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrustedOrderKeysTest {
  private static final Instant MONDAY = Instant.parse("2026-03-02T12:00:00Z");
  private static final Instant FRIDAY = Instant.parse("2026-03-06T12:00:00Z");
  private static final KeyPair FIRST = OrderSigningKeys.generate();
  private static final KeyPair SECOND = OrderSigningKeys.generate();
  private static final KeyPair THIRD = OrderSigningKeys.generate();
  private static final KeyPair STRANGER = OrderSigningKeys.generate();
  private static final KeyRotation ONE = KeyRotation.sign(FIRST, SECOND.getPublic(), MONDAY);
  private static final KeyRotation TWO = KeyRotation.sign(SECOND, THIRD.getPublic(), FRIDAY);

  @Test
  void oldKeyHoldsUntilItRetires() throws WireFormatException {
    TrustedOrderKeys keys = after(given(FIRST), ONE);

    assertThat(keys.validAt(MONDAY.minusMillis(1)))
        .containsExactly(FIRST.getPublic(), SECOND.getPublic());
    assertThat(keys.validAt(MONDAY)).containsExactly(SECOND.getPublic());
  }

  @Test
  void hostEnrolledWithAnyKeyReachesTheNewest() throws WireFormatException {
    for (KeyPair enrolled : List.of(FIRST, SECOND, THIRD)) {
      assertThat(after(given(enrolled), ONE, TWO).validAt(FRIDAY))
          .containsExactly(THIRD.getPublic());
    }
  }

  @Test
  void rotationThatNoTrustedKeySignedChangesNothing() throws WireFormatException {
    KeyRotation own = KeyRotation.sign(STRANGER, SECOND.getPublic(), MONDAY);
    String stranger = OrderSigningKeys.encode(STRANGER.getPublic());

    TrustedOrderKeys keys =
        after(
            given(FIRST),
            own,
            new KeyRotation(ONE.from(), own.to(), MONDAY, own.signature()),
            new KeyRotation(ONE.from(), stranger, MONDAY, ONE.signature()),
            new KeyRotation(ONE.from(), ONE.to(), FRIDAY, ONE.signature()),
            new KeyRotation(ONE.from(), ONE.to(), MONDAY, "not Base64"));

    assertThat(keys.validAt(FRIDAY)).containsExactly(FIRST.getPublic());
  }

  @Test
  void retiredKeyNamesNoSecondSuccessorAndNeverComesBack() throws WireFormatException {
    TrustedOrderKeys keys =
        after(
            after(after(given(FIRST), ONE)),
            KeyRotation.sign(FIRST, STRANGER.getPublic(), FRIDAY),
            KeyRotation.sign(FIRST, SECOND.getPublic(), FRIDAY));

    assertThat(keys.validAt(MONDAY)).containsExactly(SECOND.getPublic());
  }

  private static TrustedOrderKeys given(KeyPair pair) {
    return TrustedOrderKeys.of(List.of(pair.getPublic()));
  }

  private static TrustedOrderKeys after(TrustedOrderKeys keys, KeyRotation... steps)
      throws WireFormatException {
    return keys.withRotations(
        KeyRotationChain.parse(VersionedJson.write(new KeyRotationChain(List.of(steps)))));
  }
}
