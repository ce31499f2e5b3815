package io.nightgrid.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.wire.FormatException;
import io.nightgrid.wire.Json;
import java.security.KeyPair;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TrustedKeysTest {
  private static final Instant MONDAY = Instant.parse("2026-03-02T12:00:00Z");
  private static final Instant FRIDAY = Instant.parse("2026-03-06T12:00:00Z");
  private static final KeyPair FIRST = OrderKeys.generate();
  private static final KeyPair SECOND = OrderKeys.generate();
  private static final KeyPair THIRD = OrderKeys.generate();
  private static final KeyPair STRANGER = OrderKeys.generate();
  private static final Succession ONE = Succession.sign(FIRST, SECOND.getPublic(), MONDAY);
  private static final Succession TWO = Succession.sign(SECOND, THIRD.getPublic(), FRIDAY);

  @Test
  void oldKeyHoldsUntilItRetires() throws FormatException {
    TrustedKeys keys = after(given(FIRST), ONE);

    assertThat(keys.at(MONDAY.minusMillis(1)))
        .containsExactly(FIRST.getPublic(), SECOND.getPublic());
    assertThat(keys.at(MONDAY)).containsExactly(SECOND.getPublic());
  }

  @Test
  void hostEnrolledWithAnyKeyReachesTheNewest() throws FormatException {
    for (KeyPair enrolled : List.of(FIRST, SECOND, THIRD)) {
      assertThat(after(given(enrolled), ONE, TWO).at(FRIDAY)).containsExactly(THIRD.getPublic());
    }
  }

  @Test
  void successionThatNoTrustedKeySignedChangesNothing() throws FormatException {
    Succession own = Succession.sign(STRANGER, SECOND.getPublic(), MONDAY);
    String stranger = OrderKeys.encode(STRANGER.getPublic());

    TrustedKeys keys =
        after(
            given(FIRST),
            own,
            new Succession(ONE.from(), own.to(), MONDAY, own.signature()),
            new Succession(ONE.from(), stranger, MONDAY, ONE.signature()),
            new Succession(ONE.from(), ONE.to(), FRIDAY, ONE.signature()),
            new Succession(ONE.from(), ONE.to(), MONDAY, "not Base64"));

    assertThat(keys.at(FRIDAY)).containsExactly(FIRST.getPublic());
  }

  @Test
  void retiredKeyNamesNoSecondSuccessorAndNeverComesBack() throws FormatException {
    TrustedKeys keys =
        after(
            after(after(given(FIRST), ONE)),
            Succession.sign(FIRST, STRANGER.getPublic(), FRIDAY),
            Succession.sign(FIRST, SECOND.getPublic(), FRIDAY));

    assertThat(keys.at(MONDAY)).containsExactly(SECOND.getPublic());
  }

  private static TrustedKeys given(KeyPair pair) {
    return TrustedKeys.of(List.of(pair.getPublic()));
  }

  private static TrustedKeys after(TrustedKeys keys, Succession... steps) throws FormatException {
    return keys.after(Lineage.parse(Json.write(new Lineage(List.of(steps)))));
  }
}
