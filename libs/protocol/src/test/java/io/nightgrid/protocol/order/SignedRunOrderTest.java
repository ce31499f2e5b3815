package io.nightgrid.protocol.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.signing.GangCredentialFactory;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.wire.WireFormatException;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignedRunOrderTest {
  private static final KeyPair KEYS = OrderSigningKeys.generate();

  @Test
  void orderComesBackWholeUnderAnyTrustedKey() throws WireFormatException {
    RunOrder order = order(RunOrder.VERSION, 4211);
    var signed =
        SignedRunOrder.sign(
            order, OrderSigningKeys.privateKey(OrderSigningKeys.encode(KEYS.getPrivate())));
    var trusted =
        List.of(
            OrderSigningKeys.generate().getPublic(),
            OrderSigningKeys.publicKey(OrderSigningKeys.encode(KEYS.getPublic())));

    assertThat(signed.verify(trusted)).isEqualTo(order);
    assertThat(signed.text()).doesNotContain("$");
  }

  @Test
  void alteredOrderIsRefused() {
    String signature = sign(order(1, 4211)).text().replaceFirst(".*\\.", "");
    String otherPayload = sign(order(1, 0)).text().replaceFirst("\\..*", "");

    assertRefused(new SignedRunOrder(otherPayload + "." + signature), "changed afterwards");
  }

  @Test
  void orderFromANewerReleaseAsksForAnUpgrade() {
    assertRefused(sign(order(RunOrder.VERSION + 1, 4211)), "Upgrade");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "a.b.c", "!.!", "e30.e30"})
  void malformedOrderIsRefused(String text) {
    assertRefused(new SignedRunOrder(text), "The run order");
  }

  @Test
  void eachAttemptHasOneCredentialOfItsOwn() {
    assertThat(GangCredentialFactory.derive(KEYS.getPrivate(), "uid", 1))
        .isEqualTo(GangCredentialFactory.derive(KEYS.getPrivate(), "uid", 1))
        .isNotEqualTo(GangCredentialFactory.derive(KEYS.getPrivate(), "uid", 2));
  }

  @Test
  void printingAnOrderShowsNoKey() {
    RunOrder order = order(1, 4211);

    assertThat(order.toString()).doesNotContain(order.gang().credential().privateKey());
  }

  private static void assertRefused(SignedRunOrder order, String words) {
    assertThatThrownBy(() -> order.verify(List.of(KEYS.getPublic())))
        .isInstanceOf(WireFormatException.class)
        .hasMessageContaining(words);
  }

  private static SignedRunOrder sign(RunOrder order) {
    return SignedRunOrder.sign(order, KEYS.getPrivate());
  }

  private static RunOrder order(int version, long user) {
    return new RunOrder(
        version,
        new RunOrder.Target("ws-1", "start", "crash", "pod", 0),
        new JobOrder(
            "front",
            "uid",
            1,
            user,
            300,
            new JobOrder.Storage("/proj/é x", null),
            "main.k",
            List.of("$(HOME)"),
            Map.of("A", "b"),
            0,
            null,
            List.of(),
            0,
            null,
            List.of(),
            Map.of(),
            JobOrder.Checkpointing.AUTO,
            JobOrder.Submission.UNKNOWN),
        new SolverOrder(
            "shell", "Command", "/bin/sh", null, Map.of(), List.of(), List.of(), null, null),
        new GangOrder(
            List.of(new GangOrder.Member("ws-1", "127.0.0.1", 4)),
            "z4",
            4000,
            GangCredentialFactory.derive(KEYS.getPrivate(), "uid", 1),
            Duration.ofMinutes(2),
            null),
        new CheckpointOrder(Duration.ofMinutes(20), Duration.ofMinutes(5), null),
        Instant.parse("2027-01-12T00:02:00Z"),
        null);
  }
}
