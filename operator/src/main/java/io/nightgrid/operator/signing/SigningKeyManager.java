package io.nightgrid.operator.signing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.operator.config.OperatorSettings;
import io.nightgrid.protocol.signing.KeyRotationChain;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import jakarta.inject.Singleton;
import java.security.PrivateKey;
import java.time.Clock;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Creates, rotates and publishes the key that signs run orders. */
@Singleton
public final class SigningKeyManager {
  private static final Logger LOG = Logger.getLogger(SigningKeyManager.class);

  private final KubernetesClient client;
  private final String namespace;
  private final SigningKeySettings wanted;
  private final Clock clock;
  private volatile @Nullable SigningKeyHistory history;
  private String published = "";

  SigningKeyManager(
      KubernetesClient client, OperatorSettings settings, SigningKeySettings wanted, Clock clock) {
    this.client = client;
    this.namespace = settings.namespace();
    this.wanted = wanted;
    this.clock = clock;
  }

  /**
   * Reads the Secret, making or rotating it as the settings say. Only a replica that has just won
   * the lead may call this, so no other goes on with keys that are out of date.
   */
  public void load() throws WireFormatException {
    Map<String, String> first = SigningKeyHistory.first(wanted.generation()).entries();
    Secret secret =
        getOrCreate(new SecretBuilder().withMetadata(metadata()).withStringData(first).build());
    SigningKeyHistory keys = SigningKeyHistory.of(entriesOf(secret));
    if (keys.generation() < wanted.generation()) {
      keys = keys.rotated(wanted.generation(), clock.instant(), wanted.overlap());
      client.resource(new SecretBuilder(secret).withStringData(keys.entries()).build()).update();
      LOG.infof("Order key %d takes over in %s.", keys.generation(), wanted.overlap());
    }
    history = keys;
    publish();
  }

  public PrivateKey currentKey() {
    return history().inForceAt(clock.instant()).getPrivate();
  }

  /** Returns the key from which the attempt's credential derives, through any rotation. */
  public PrivateKey keyFor(ActiveAttempt attempt) {
    return history().inForceAt(attempt.placedAt()).getPrivate();
  }

  public KeyRotationChain rotationChain() {
    return history().rotationChain();
  }

  /** Keeps the ConfigMap, from which join files are made, at the key that signs now. */
  public synchronized void publish() {
    String current = OrderSigningKeys.encode(history().inForceAt(clock.instant()).getPublic());
    if (current.equals(published)) {
      return;
    }
    Map<String, String> data = Map.of(OrderSigningKeys.PUBLIC_ENTRY, current);
    ConfigMap map =
        getOrCreate(new ConfigMapBuilder().withMetadata(metadata()).withData(data).build());
    String found = map.getData().getOrDefault(OrderSigningKeys.PUBLIC_ENTRY, "").strip();
    if (!history().includes(found)) {
      LOG.errorf(
          "The ConfigMap %s/%s doesn't match the Secret of that name, so agents that trust it will refuse every order. Restore the Secret, or delete the ConfigMap and restart the operator.",
          namespace, OrderSigningKeys.RESOURCE);
    } else if (!found.equals(current)) {
      client.resource(new ConfigMapBuilder(map).addToData(data).build()).update();
    }
    published = current;
  }

  private SigningKeyHistory history() {
    return requireNonNull(history);
  }

  private ObjectMeta metadata() {
    return new ObjectMetaBuilder()
        .withNamespace(namespace)
        .withName(OrderSigningKeys.RESOURCE)
        .build();
  }

  /** If two operators start at once, the one that loses the race takes the other's. */
  private <T extends HasMetadata> T getOrCreate(T fresh) {
    var resource = client.resource(fresh);
    T existing = resource.get();
    return existing != null ? existing : resource.createOr(taken -> resource.get());
  }

  private static Map<String, String> entriesOf(Secret secret) {
    var entries = new HashMap<>(secret.getData());
    entries.replaceAll((name, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
    return entries;
  }
}
