package io.nightgrid.agent.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.agent.fixtures.TestOrderBuilder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.security.KeyPair;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PodSecretResolverTest {
  private static final Instant NOW = Instant.parse("2026-03-03T05:00:00Z");
  private static final PodSecretResolver.SecretReader FORBIDDEN =
      (namespace, name) -> {
        throw new KubernetesClientException("forbidden", 403, null);
      };

  private List<BoundPod> assigned = List.of();
  private final PodSecretResolver secretResolver =
      new PodSecretResolver(
          "ws-1", now -> List.of(TestOrderBuilder.KEYS.getPublic()), pods -> assigned = pods);

  @Test
  void podWaitsThroughARefusalForItsKeysAndGetsNothingElse() throws WireFormatException {
    BoundPod plain =
        new BoundPod(
            "plain",
            "crash",
            "plain",
            new TestOrderBuilder("plain", NOW).signed(),
            false,
            null,
            Map.of());
    secretResolver.setPods(List.of(inBucket("front", TestOrderBuilder.KEYS), plain), NOW);
    assertThat(secretResolver.fetchSecrets(FORBIDDEN, NOW.plusSeconds(1))).isFalse();
    assertThat(assigned).containsExactly(plain);

    assertThat(secretResolver.fetchSecrets(PodSecretResolverTest::secret, NOW.plusSeconds(2)))
        .isTrue();

    assertThat(assigned.get(0).secrets())
        .isEqualTo(Map.of("AWS_ACCESS_KEY_ID", "crash/keys", "AWS_SECRET_ACCESS_KEY", "hush"));
  }

  @Test
  void podWhoseSecretStaysClosedGoesOnWithoutIt() throws WireFormatException {
    BoundPod pod = inBucket("front", TestOrderBuilder.KEYS);
    secretResolver.setPods(List.of(pod), NOW);
    assertThat(secretResolver.fetchSecrets(FORBIDDEN, NOW.plusSeconds(30))).isTrue();
    assertThat(assigned).containsExactly(pod);
  }

  @Test
  void orderThatDoesNotVerifyOrIsAnotherPodsGetsNoSecret() throws WireFormatException {
    List<BoundPod> pods =
        List.of(
            inBucket("front", OrderSigningKeys.generate()),
            inBucket("thief", TestOrderBuilder.KEYS));
    secretResolver.setPods(pods, NOW);
    secretResolver.fetchSecrets(PodSecretResolverTest::secret, NOW);
    assertThat(assigned).isEqualTo(pods);
  }

  @Test
  void jobsVariablesGetNamesThatControlNothingAndOnlyValuesThatFitAnEnvironment() {
    Map<String, byte[]> values =
        Map.of(
            "LD_PRELOAD",
            "é\n".getBytes(UTF_8),
            "NUL",
            new byte[] {0},
            "LATIN",
            new byte[] {(byte) 0xE9},
            "HUGE",
            "x".repeat(32_769).getBytes(UTF_8));
    var secret = new SecretBuilder();
    var orders = new TestOrderBuilder("p", NOW);
    orders.secretEnv = new HashMap<>(Map.of("ABSENT", new JobOrder.SecretKeyRef("own", "absent")));
    values.forEach(
        (name, value) -> {
          secret.addToData(name, Base64.getEncoder().encodeToString(value));
          orders.secretEnv.put(name, new JobOrder.SecretKeyRef("own", name));
        });
    secretResolver.setPods(
        List.of(new BoundPod("p", "crash", "p", orders.signed(), false, null, Map.of())), NOW);

    secretResolver.fetchSecrets((namespace, name) -> secret.build(), NOW);

    assertThat(assigned.get(0).secrets())
        .isEqualTo(Map.of("NIGHTGRID_SECRET_ENV_LD_PRELOAD", "é\n"));
  }

  private static BoundPod inBucket(String name, KeyPair signer) throws WireFormatException {
    String json =
        VersionedJson.write(new TestOrderBuilder("front", NOW).order())
            .replace(
                "\"path\":\"/proj\"",
                "\"s3\":{\"url\":\"s3://b/p\",\"region\":\"r\",\"secretName\":\"keys\"}");
    RunOrder order = VersionedJson.read(json, RunOrder.class, RunOrder.VERSION);
    return new BoundPod(
        name,
        "crash",
        name,
        SignedRunOrder.sign(order, signer.getPrivate()),
        false,
        null,
        Map.of());
  }

  private static Secret secret(String namespace, String name) {
    Base64.Encoder base64 = Base64.getEncoder();
    return new SecretBuilder()
        .addToData(
            "AWS_ACCESS_KEY_ID", base64.encodeToString((namespace + "/" + name).getBytes(UTF_8)))
        .addToData("AWS_SECRET_ACCESS_KEY", base64.encodeToString("hush\n".getBytes(UTF_8)))
        .addToData("AWS_CONFIG_FILE", base64.encodeToString("other".getBytes(UTF_8)))
        .build();
  }
}
