package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.availability.Verdict;
import io.nightgrid.agent.sensing.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers the Node, and writes its status on a change or after five minutes. */
final class NodeWriter {
  private static final Logger LOG = LoggerFactory.getLogger(NodeWriter.class);
  private static final Duration REFRESH = Duration.ofMinutes(5);

  private final KubernetesClient client;
  private final NodeDescription description;
  private final Supplier<Observation.Disk> disk;
  private final LongSupplier nanos;
  private boolean labelled;
  private long refreshAtNanos;

  NodeWriter(
      KubernetesClient client,
      NodeDescription description,
      Supplier<Observation.Disk> disk,
      LongSupplier nanos) {
    this.client = client;
    this.description = description;
    this.disk = disk;
    this.nanos = nanos;
    this.refreshAtNanos = nanos.getAsLong();
  }

  Duration untilRefresh() {
    return Duration.ofNanos(Math.max(0, refreshAtNanos - nanos.getAsLong()));
  }

  /** Returns once the API server holds the verdict. The cached Node may be old or missing. */
  void write(Optional<Node> cached, Verdict verdict) {
    try {
      update(cached.orElseGet(() -> fetchOrRegister(verdict)), verdict);
    } catch (KubernetesClientException e) {
      if (!ApiErrors.isOutdated(e)) {
        throw e;
      }
      update(fetchOrRegister(verdict), verdict);
    }
  }

  private Node fetchOrRegister(Verdict verdict) {
    Node node = client.nodes().withName(description.config().nodeName()).get();
    if (node == null) {
      Node fresh =
          description.updated(description.forRegistration(), verdict, disk.get(), Instant.now());
      node = client.nodes().resource(fresh).create();
      LOG.info("Registered as node {}", node.getMetadata().getName());
      written();
    }
    return node;
  }

  /** The write carries the Node's resourceVersion, so it can't undo what others have written. */
  private void update(Node node, Verdict verdict) {
    if (description.isCurrent(node, verdict) && !untilRefresh().isZero()) {
      return;
    }
    Node next = description.updated(node, verdict, disk.get(), Instant.now());
    // Once for each start: a changed config takes effect, but an administrator isn't fought.
    if (!labelled) {
      next.getMetadata().getLabels().putAll(description.labels());
    }
    client.nodes().resource(next).updateStatus();
    written();
  }

  private void written() {
    labelled = true;
    refreshAtNanos = nanos.getAsLong() + REFRESH.toNanos();
  }
}
