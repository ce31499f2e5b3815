package io.nightgrid.agent.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.OrderSecretVariables;
import io.nightgrid.protocol.wire.WireFormatException;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands pods to the supervisor, each with the secrets that its order names. A pod is held back
 * until they are fetched, and no other pod waits for that.
 */
final class PodSecretResolver {
  private static final Logger LOG = LoggerFactory.getLogger(PodSecretResolver.class);

  /** The Node authorizer learns of a binding a moment after the node does. */
  private static final Duration FETCH_TIMEOUT = Duration.ofSeconds(30);

  private final String node;
  private final Function<Instant, List<PublicKey>> orderKeys;
  private final Consumer<List<BoundPod>> supervisor;
  private final Map<String, Map<String, String>> secretsByUid = new HashMap<>();
  private final Map<String, PendingPod> pending = new HashMap<>();
  private List<BoundPod> bound = List.of();

  private record PendingPod(
      String uid, String namespace, Map<String, JobOrder.SecretKeyRef> sources, Instant since) {}

  /** Reads a Secret by namespace and name, or returns null if there is none. */
  interface SecretReader {
    @Nullable Secret get(String namespace, String name);
  }

  PodSecretResolver(
      String node,
      Function<Instant, List<PublicKey>> orderKeys,
      Consumer<List<BoundPod>> supervisor) {
    this.node = node;
    this.orderKeys = orderKeys;
    this.supervisor = supervisor;
  }

  /** Takes all unfinished pods of this node, and sends no request. */
  synchronized void setPods(List<BoundPod> pods, Instant now) {
    bound = pods;
    Set<String> uids = pods.stream().map(BoundPod::uid).collect(Collectors.toSet());
    secretsByUid.keySet().retainAll(uids);
    pending.keySet().retainAll(uids);
    for (BoundPod pod : pods) {
      if (pod.wasRunning() || pod.deletionGrace() != null) {
        pending.remove(pod.uid());
        secretsByUid.putIfAbsent(pod.uid(), Map.of());
      } else if (!secretsByUid.containsKey(pod.uid()) && !pending.containsKey(pod.uid())) {
        var sources = sourcesOf(pod, now);
        if (sources.isEmpty()) {
          secretsByUid.put(pod.uid(), Map.of());
        } else {
          pending.put(pod.uid(), new PendingPod(pod.uid(), pod.namespace(), sources, now));
        }
      }
    }
    publish();
  }

  /**
   * Tries once for each pod that is held back, and says whether none is left. A pod whose Secret
   * can't be read starts without it, and its launcher tells the job's owner what is missing.
   */
  boolean fetchSecrets(SecretReader secrets, Instant now) {
    boolean done = true;
    for (PendingPod each : pendingPods()) {
      try {
        deliver(each, read(each, secrets));
      } catch (KubernetesClientException e) {
        if (now.isBefore(each.since().plus(FETCH_TIMEOUT))) {
          done = false;
        } else {
          LOG.warn("Can't read the Secrets of pod {}: {}", each.uid(), e.getMessage());
          deliver(each, Map.of());
        }
      }
    }
    return done;
  }

  private synchronized List<PendingPod> pendingPods() {
    return List.copyOf(pending.values());
  }

  private synchronized void deliver(PendingPod each, Map<String, String> values) {
    if (pending.remove(each.uid()) != null) {
      secretsByUid.put(each.uid(), values);
      publish();
    }
  }

  private void publish() {
    supervisor.accept(
        bound.stream()
            .filter(pod -> secretsByUid.containsKey(pod.uid()))
            .map(pod -> pod.withSecrets(secretsByUid.getOrDefault(pod.uid(), Map.of())))
            .toList());
  }

  private Map<String, JobOrder.SecretKeyRef> sourcesOf(BoundPod pod, Instant now) {
    try {
      return OrderSecretVariables.of(pod.verifiedOrder(node, orderKeys.apply(now)));
    } catch (WireFormatException refusedByAdmission) {
      return Map.of();
    }
  }

  /** Reads each Secret once, and keeps only the values that the order names. */
  private static Map<String, String> read(PendingPod pod, SecretReader secrets) {
    var data = new HashMap<String, Map<String, String>>();
    var values = new HashMap<String, String>();
    for (var source : pod.sources().entrySet()) {
      Map<String, String> entries =
          data.computeIfAbsent(
              source.getValue().name(),
              name ->
                  Optional.ofNullable(secrets.get(pod.namespace(), name))
                      .map(Secret::getData)
                      .orElse(Map.of()));
      Optional.ofNullable(entries.get(source.getValue().key()))
          .flatMap(PodSecretResolver::decodeText)
          .ifPresent(value -> values.put(source.getKey(), value));
    }
    // An S3 key that was made from a file ends in a newline.
    JobOrder.S3.CREDENTIALS.forEach(
        name -> values.computeIfPresent(name, (any, value) -> value.strip()));
    return values;
  }

  /** Omits what no variable can hold, since a failed start would quarantine the host. */
  private static Optional<String> decodeText(String base64) {
    byte[] bytes = Base64.getDecoder().decode(base64);
    String value = new String(bytes, UTF_8);
    boolean isText = !value.contains("\0") && Arrays.equals(bytes, value.getBytes(UTF_8));
    boolean fits = bytes.length <= OrderSecretVariables.MAX_VALUE_BYTES;
    return isText && fits ? Optional.of(value) : Optional.empty();
  }
}
