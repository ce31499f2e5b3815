package io.nightgrid.operator.pods;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.operator.cluster.Settings;
import io.nightgrid.order.OrderKeys;
import io.nightgrid.wire.FormatException;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.util.Base64;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The key that signs run orders. It is made on the first start, and read on every later one. */
@Singleton
public final class SigningKey {
  private static final Logger LOG = Logger.getLogger(SigningKey.class);

  private final KubernetesClient client;
  private final String namespace;
  private volatile @Nullable PrivateKey key;

  SigningKey(KubernetesClient client, Settings settings) {
    this.client = client;
    this.namespace = settings.namespace();
  }

  /**
   * Reads the key. Makes its Secret, and the ConfigMap with its public half, if they are absent.
   */
  public void load() throws FormatException {
    Secret secret = getOrCreate(newSecret());
    key = OrderKeys.privateKey(entryOf(secret, OrderKeys.PRIVATE_ENTRY));
    String publicKey =
        OrderKeys.encode(OrderKeys.publicKey(entryOf(secret, OrderKeys.PUBLIC_ENTRY)));
    ConfigMap published =
        getOrCreate(
            new ConfigMapBuilder()
                .withMetadata(metadata())
                .addToData(OrderKeys.PUBLIC_ENTRY, publicKey)
                .build());
    if (!publicKey.equals(published.getData().getOrDefault(OrderKeys.PUBLIC_ENTRY, "").strip())) {
      LOG.errorf(
          "The ConfigMap %s/%s doesn't match the Secret of that name, so agents that trust it will refuse every order. Restore the Secret, or delete the ConfigMap and restart the operator.",
          namespace, OrderKeys.RESOURCE);
    }
  }

  public PrivateKey get() {
    return requireNonNull(key);
  }

  private Secret newSecret() {
    KeyPair pair = OrderKeys.generate();
    return new SecretBuilder()
        .withMetadata(metadata())
        .addToStringData(OrderKeys.PRIVATE_ENTRY, OrderKeys.encode(pair.getPrivate()))
        .addToStringData(OrderKeys.PUBLIC_ENTRY, OrderKeys.encode(pair.getPublic()))
        .build();
  }

  private ObjectMeta metadata() {
    return new ObjectMetaBuilder().withNamespace(namespace).withName(OrderKeys.RESOURCE).build();
  }

  /** If two operators start at once, the one that loses the race takes the other's. */
  private <T extends HasMetadata> T getOrCreate(T fresh) {
    var resource = client.resource(fresh);
    T existing = resource.get();
    return existing != null ? existing : resource.createOr(taken -> resource.get());
  }

  private static String entryOf(Secret secret, String name) {
    return new String(
        Base64.getDecoder().decode(secret.getData().getOrDefault(name, "")),
        StandardCharsets.UTF_8);
  }
}
