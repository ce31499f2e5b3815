package io.nightgrid.agent.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.OrderSecretVariables;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.wire.WireFormatException;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
final class Handover {
  private static final Logger LOG = LoggerFactory.getLogger(Handover.class);

  /** The Node authorizer learns of a binding a moment after the node does. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final String node;
  private final Function<Instant, List<PublicKey>> orderKeys;
  private final Consumer<List<BoundPod>> supervisor;
  private final Map<String, Map<String, String>> ready = new HashMap<>();
  private final Map<String, Wanted> wanted = new HashMap<>();
  private List<BoundPod> bound = List.of();

  private record Wanted(
      String uid, String namespace, Map<String, JobOrder.SecretKeyRef> sources, Instant since) {}

  /** Reads a Secret by namespace and name, or returns null if there is none. */
  interface Secrets {
    @Nullable Secret get(String namespace, String name);
  }

  Handover(
      String node,
      Function<Instant, List<PublicKey>> orderKeys,
      Consumer<List<BoundPod>> supervisor) {
    this.node = node;
    this.orderKeys = orderKeys;
    this.supervisor = supervisor;
  }

  /** Takes all unfinished pods of this node, and sends no request. */
  synchronized void offer(List<BoundPod> pods, Instant now) {
    bound = pods;
    Set<String> uids = pods.stream().map(BoundPod::uid).collect(Collectors.toSet());
    ready.keySet().retainAll(uids);
    wanted.keySet().retainAll(uids);
    for (BoundPod pod : pods) {
      if (pod.wasRunning() || pod.deletionGrace() != null) {
        wanted.remove(pod.uid());
        ready.putIfAbsent(pod.uid(), Map.of());
      } else if (!ready.containsKey(pod.uid()) && !wanted.containsKey(pod.uid())) {
        sourcesOf(pod, now)
            .ifPresentOrElse(
                sources ->
                    wanted.put(pod.uid(), new Wanted(pod.uid(), pod.namespace(), sources, now)),
                () -> ready.put(pod.uid(), Map.of()));
      }
    }
    publish();
  }

  /**
   * Tries once for each pod that is held back, and says whether none is left. A pod whose Secret
   * can't be had goes on without it, and its launcher tells the job's owner what is missing.
   */
  boolean fetch(Secrets secrets, Instant now) {
    boolean done = true;
    for (Wanted each : outstanding()) {
      try {
        deliver(each, read(each, secrets));
      } catch (KubernetesClientException e) {
        if (now.isBefore(each.since().plus(PATIENCE))) {
          done = false;
        } else {
          LOG.warn("Can't read the Secrets of pod {}: {}", each.uid(), e.getMessage());
          deliver(each, Map.of());
        }
      }
    }
    return done;
  }

  private synchronized List<Wanted> outstanding() {
    return List.copyOf(wanted.values());
  }

  private synchronized void deliver(Wanted each, Map<String, String> keys) {
    if (wanted.remove(each.uid()) != null) {
      ready.put(each.uid(), keys);
      publish();
    }
  }

  private void publish() {
    var pods = new ArrayList<BoundPod>();
    for (BoundPod pod : bound) {
      Map<String, String> keys = ready.get(pod.uid());
      if (keys != null) {
        pods.add(
            new BoundPod(
                pod.uid(),
                pod.namespace(),
                pod.name(),
                pod.order(),
                pod.wasRunning(),
                pod.deletionGrace(),
                keys));
      }
    }
    supervisor.accept(pods);
  }

  private Optional<Map<String, JobOrder.SecretKeyRef>> sourcesOf(BoundPod pod, Instant now) {
    SignedRunOrder signed = pod.order();
    try {
      return Optional.ofNullable(signed == null ? null : signed.verify(orderKeys.apply(now)))
          .filter(order -> isFor(order.target(), pod))
          .<Map<String, JobOrder.SecretKeyRef>>map(OrderSecretVariables::of)
          .filter(sources -> !sources.isEmpty());
    } catch (WireFormatException refusedByAdmission) {
      return Optional.empty();
    }
  }

  private boolean isFor(RunOrder.Target target, BoundPod pod) {
    return target.node().equals(node)
        && target.namespace().equals(pod.namespace())
        && target.pod().equals(pod.name());
  }

  /** Reads each Secret once, and keeps only the values that the order names. */
  private static Map<String, String> read(Wanted pod, Secrets secrets) {
    var data = new HashMap<String, Map<String, String>>();
    var values = new HashMap<String, String>();
    pod.sources()
        .forEach(
            (variable, source) -> {
              Map<String, String> entries =
                  data.computeIfAbsent(
                      source.name(),
                      name ->
                          Optional.ofNullable(secrets.get(pod.namespace(), name))
                              .map(Secret::getData)
                              .orElse(Map.of()));
              Optional.ofNullable(entries.get(source.key()))
                  .flatMap(Handover::text)
                  .ifPresent(value -> values.put(variable, value));
            });
    // An S3 key that was made from a file ends in a newline.
    JobOrder.S3.CREDENTIALS.forEach(
        name -> values.computeIfPresent(name, (any, value) -> value.strip()));
    return values;
  }

  /** Leaves out what no variable can hold. A launcher that can't start would set the host aside. */
  private static Optional<String> text(String base64) {
    byte[] bytes = Base64.getDecoder().decode(base64);
    String value = new String(bytes, UTF_8);
    boolean isText = !value.contains("\0") && Arrays.equals(bytes, value.getBytes(UTF_8));
    return isText && bytes.length <= OrderSecretVariables.MAX_VALUE_BYTES
        ? Optional.of(value)
        : Optional.empty();
  }
}
