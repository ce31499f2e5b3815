package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.host.Loop;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.supervisor.HostView;
import io.nightgrid.agent.supervisor.Keyring;
import io.nightgrid.agent.supervisor.PodState;
import io.nightgrid.agent.supervisor.Supervisor;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.signing.KeyRotationChain;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Carries pods and policy from the cluster to the supervisor, and its view back, under one
 * certificate and from one address.
 *
 * <p>Each round writes whatever differs between that view and the cached objects. So a write that
 * failed, or that somebody undid, is simply made again, and the next session needs nothing from
 * this one.
 */
final class Session implements AutoCloseable {
  private static final int LONGEST_RETRY_MILLIS = 8000;

  private final KubernetesClient client;
  private final Supervisor supervisor;
  private final Keyring keyring;
  private final Handover handover;
  private final Duration heartbeatInterval;
  private final Watched<Node> ownNode;
  private final Watched<Pod> ownPods;
  private final NodeWriter nodeWriter;
  private final PodWriter podWriter;
  private final ApiErrors nodeErrors = new ApiErrors("write the Node");
  private final ApiErrors podErrors = new ApiErrors("write a pod's status");
  private final Loop writes = new Loop("write");
  private final Loop beats = new Loop("heartbeat");
  private final CountDownLatch flushed = new CountDownLatch(1);
  private volatile boolean flushing;
  private volatile String nodeUid = "";
  private int retryMillis;

  /** Takes over the client, and sends nothing yet. */
  Session(
      KubernetesClient client,
      NodeDescription description,
      Supervisor supervisor,
      Keyring keyring,
      Handover handover,
      Supplier<Observation.Disk> disk) {
    this.client = client;
    this.supervisor = supervisor;
    this.keyring = keyring;
    this.handover = handover;
    this.heartbeatInterval = description.config().heartbeat();
    String name = description.config().nodeName();
    ownNode = new Watched<>("the Node", client.nodes().withName(name).runnableInformer(0));
    ownPods =
        new Watched<>(
            "pods",
            client.pods().inAnyNamespace().withField("spec.nodeName", name).runnableInformer(0));
    nodeWriter = new NodeWriter(client, description, disk, System::nanoTime);
    podWriter = new PodWriter(client, new PodStatuses(description.address()));
  }

  /** Returns at once, whether or not the API server can be reached. */
  void start() {
    writes.start(this::writeRound);
    var heartbeat = new Heartbeat(client, heartbeatInterval);
    beats.start(() -> node().map(heartbeat::beat).orElse(heartbeatInterval));
    ownNode.start(this::nodeChanged);
    ownPods.start(
        () -> {
          handover.offer(Pods.bound(ownPods.all()), Instant.now());
          writes.wake();
        });
  }

  KubernetesClient client() {
    return client;
  }

  List<Pod> pods() {
    return ownPods.all();
  }

  void wake() {
    writes.wake();
  }

  /** Makes one last, brief try to write what is outstanding. */
  void flush() {
    beats.close();
    flushing = true;
    writes.wake();
    try {
      flushed.await(3, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    beats.close();
    writes.close();
    ownNode.close();
    ownPods.close();
    client.close();
  }

  private Optional<Node> node() {
    return ownNode.all().stream().findFirst();
  }

  private void nodeChanged() {
    Optional<ObjectMeta> meta = node().map(Node::getMetadata);
    keyring.follow(
        meta.map(node -> node.getAnnotations().get(KeyRotationChain.ANNOTATION)).orElse(null));
    supervisor.policy(
        meta.map(node -> node.getAnnotations().get(NodeMetadataKeys.POLICY)).orElse(null));
    String uid = meta.map(ObjectMeta::getUid).orElse("");
    if (!uid.equals(nodeUid)) {
      nodeUid = uid;
      beats.wake();
    }
    writes.wake();
  }

  private Duration writeRound() {
    boolean last = flushing;
    boolean fetched =
        handover.fetch(
            (namespace, name) -> client.secrets().inNamespace(namespace).withName(name).get(),
            Instant.now());
    HostView view = supervisor.view();
    boolean nodeWritten = attempt(nodeErrors, () -> nodeWriter.write(node(), view.verdict()));
    boolean allWritten = fetched && nodeWritten;
    for (Pod pod : ownPods.all()) {
      PodState state = view.pods().get(pod.getMetadata().getUid());
      // Were the pod's end seen before the Node's condition, the job could be sent straight back.
      if (nodeWritten || view.verdict().isIdle()) {
        allWritten &= attempt(podErrors, () -> podWriter.write(pod, state));
      }
    }
    if (last) {
      flushed.countDown();
    }
    if (allWritten) {
      retryMillis = 0;
      nodeErrors.succeeded();
      podErrors.succeeded();
      return nodeWriter.untilRefresh();
    }
    retryMillis = Math.min(LONGEST_RETRY_MILLIS, Math.max(250, retryMillis * 2));
    return Duration.ofMillis(ThreadLocalRandom.current().nextInt(retryMillis / 2, retryMillis));
  }

  private static boolean attempt(ApiErrors errors, Runnable write) {
    try {
      write.run();
      return true;
    } catch (KubernetesClientException e) {
      errors.failed(e);
      return false;
    }
  }
}
