package io.nightgrid.operator.controller.enrollment;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.operator.controller.enrollment.CsrApprovalContext.Holder;
import io.nightgrid.operator.mapping.NodeMapper;
import io.nightgrid.protocol.enrollment.CidrRange;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.wire.WireFormatException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Loads the context of one certificate request from the API server, because requests are rare, the
 * operator's caches leave out other nodes, and a certificate can't be revoked.
 */
record CsrContextLoader(KubernetesClient client, String namespace) {
  private static final Logger LOG = Logger.getLogger(CsrContextLoader.class);

  CsrApprovalContext load(NodeCertificateRequest request, Instant now) {
    Node node = request.node().isEmpty() ? null : client.nodes().withName(request.node()).get();
    List<Node> named = Stream.ofNullable(node).toList();
    Holder holder = node == null ? Holder.NOBODY : holder(node, now);
    var others = client.nodes().withoutLabel(NodeMetadataKeys.ROLE, NodeMetadataKeys.DESKTOP);
    List<Node> foreign =
        request.serving() && holder != Holder.OTHER_NODE ? others.list().getItems() : List.of();
    var stored = client.configMaps().inNamespace(namespace).withLabel(EnrollmentScope.LABEL);
    List<EnrollmentScope> enrollments =
        stored.list().getItems().stream().flatMap(CsrContextLoader::enrollment).toList();
    return new CsrApprovalContext(enrollments, holder, addresses(named), addresses(foreign));
  }

  /** The label alone isn't enough, since an administrator may put it on a kubelet's Node. */
  private Holder holder(Node node, Instant now) {
    if (!NodeMapper.isDesktop(node)
        || !node.getMetadata().getAnnotations().containsKey(NodeMetadataKeys.HOST_REPORT)) {
      return Holder.OTHER_NODE;
    }
    var leases = client.leases().inNamespace("kube-node-lease");
    List<Lease> own =
        leases.withField("metadata.name", node.getMetadata().getName()).list().getItems();
    boolean live = own.stream().anyMatch(lease -> isFresh(lease.getSpec(), now));
    return live ? Holder.LIVE_DESKTOP : Holder.SILENT_DESKTOP;
  }

  /** A future renewal time comes from a broken clock, and must not block the host's return. */
  private static boolean isFresh(LeaseSpec lease, Instant now) {
    return lease.getRenewTime() != null
        && lease.getLeaseDurationSeconds() != null
        && Duration.between(lease.getRenewTime().toInstant(), now).abs().toSeconds()
            < lease.getLeaseDurationSeconds();
  }

  private static Stream<EnrollmentScope> enrollment(ConfigMap stored) {
    try {
      return Stream.of(
          EnrollmentScope.parse(stored.getData().getOrDefault(EnrollmentScope.ENTRY, "{}")));
    } catch (WireFormatException e) {
      LOG.warnf(
          "ConfigMap %s grants nothing. %s Delete it, and enrol again.",
          stored.getMetadata().getName(), e.getMessage());
      return Stream.empty();
    }
  }

  private static Set<InetAddress> addresses(List<Node> nodes) {
    return nodes.stream()
        .flatMap(node -> node.getStatus().getAddresses().stream())
        .map(NodeAddress::getAddress)
        .flatMap(text -> CidrRange.parseAddress(text).stream())
        .collect(Collectors.toSet());
  }
}
