package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.host.Loop;
import io.nightgrid.agent.runtime.PodFacts;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.supervisor.HostView;
import io.nightgrid.agent.supervisor.PodState;
import io.nightgrid.agent.supervisor.Supervisor;
import io.nightgrid.names.NodeKeys;
import io.nightgrid.report.HostReport;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Carries pods and policy from the cluster to the supervisor, and its view back.
 *
 * <p>Each round writes whatever differs between that view and the cached objects. So a write that
 * failed, or that somebody undid, is simply made again.
 */
public final class ClusterLink implements AutoCloseable {
  private static final int LONGEST_RETRY_MILLIS = 8000;

  private final KubernetesClient client;
  private final Supervisor supervisor;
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
  private volatile boolean closing;
  private volatile String nodeUid = "";
  private int retryMillis;

  /** Reads the kubeconfig, and sends nothing yet. */
  public ClusterLink(
      AgentConfig config,
      Supplier<HostReport> report,
      String agentVersion,
      Supervisor supervisor,
      PodFacts pods,
      Supplier<Observation.Disk> disk)
      throws IOException {
    this.client = Clients.of(config.kubeconfig(), agentVersion);
    this.supervisor = supervisor;
    this.heartbeatInterval = config.heartbeat();
    String name = config.nodeName();
    ownNode = new Watched<>("the Node", client.nodes().withName(name).runnableInformer(0));
    ownPods =
        new Watched<>(
            "pods",
            client.pods().inAnyNamespace().withField("spec.nodeName", name).runnableInformer(0));
    nodeWriter =
        new NodeWriter(client, new NodeDescription(config, report.get(), agentVersion), disk);
    podWriter = new PodWriter(client, new PodStatuses(Objects.requireNonNull(config.address())));
  }

  /** Returns at once, whether or not the API server can be reached. */
  public void start() {
    writes.start(this::writeRound);
    var heartbeat = new Heartbeat(client, heartbeatInterval);
    beats.start(() -> node().map(heartbeat::beat).orElse(heartbeatInterval));
    ownNode.start(this::nodeChanged);
    ownPods.start(
        () -> {
          supervisor.assign(Pods.bound(ownPods.all()));
          writes.wake();
        });
  }

  /** Says that the supervisor's view has changed. */
  public void wake() {
    writes.wake();
  }

  /** Makes one last, brief try to write what is outstanding. */
  @Override
  public void close() {
    beats.close();
    closing = true;
    writes.wake();
    try {
      flushed.await(3, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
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
    supervisor.policy(meta.map(node -> node.getAnnotations().get(NodeKeys.POLICY)).orElse(null));
    String uid = meta.map(ObjectMeta::getUid).orElse("");
    if (!uid.equals(nodeUid)) {
      nodeUid = uid;
      beats.wake();
    }
    writes.wake();
  }

  private Duration writeRound() {
    boolean last = closing;
    HostView view = supervisor.view();
    boolean nodeWritten = attempt(nodeErrors, () -> nodeWriter.write(node(), view.verdict()));
    boolean allWritten = nodeWritten;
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
