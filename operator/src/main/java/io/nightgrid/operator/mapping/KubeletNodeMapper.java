package io.nightgrid.operator.mapping;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Taint;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads the Nodes of real kubelets, whose labels say what an agent would report. */
public final class KubeletNodeMapper {
  private static final Logger LOG = Logger.getLogger(KubeletNodeMapper.class);
  private static final Pattern POSITIVE = Pattern.compile("(?=.*[1-9])\\d{1,6}(\\.\\d+)?");

  private KubeletNodeMapper() {}

  /** Returns whether the node has opted in, and has never had an agent. A desktop always has. */
  public static boolean isKubeletNode(Node node) {
    return NodeMetadataKeys.DEDICATED.equals(
            node.getMetadata().getLabels().get(NodeMetadataKeys.ROLE))
        && !node.getMetadata().getAnnotations().containsKey(NodeMetadataKeys.HOST_REPORT)
        && node.getSpec().getTaints().stream()
            .noneMatch(taint -> NodeMetadataKeys.AGENT_TAINT.equals(taint.getKey()));
  }

  static SchedulableHost.Machine machine(Node node) {
    Map<String, String> labels = node.getMetadata().getLabels();
    String type =
        Stream.of(
                NodeMetadataKeys.MACHINE_TYPE,
                "node.kubernetes.io/instance-type",
                "kubernetes.io/arch")
            .map(label -> labels.getOrDefault(label, ""))
            .filter(value -> !value.isEmpty())
            .findFirst()
            .orElse("unknown");
    List<String> software =
        labels.keySet().stream()
            .filter(label -> label.startsWith(NodeMetadataKeys.SOFTWARE))
            .map(label -> label.substring(NodeMetadataKeys.SOFTWARE.length()))
            .sorted()
            .toList();
    return new SchedulableHost.Machine(
        type,
        cpuFactor(node).orElse(1.0),
        QuantityMapper.resources(node.getStatus().getAllocatable()),
        "",
        SchedulableHost.Traits.ofKubelet(labels.getOrDefault(NodeMetadataKeys.OS, ""), software));
  }

  /** Returns why a node that is ready can't take a job's pod. */
  static @Nullable String unfitReason(Node node) {
    if (!"linux".equals(node.getMetadata().getLabels().get("kubernetes.io/os"))) {
      return "NotLinux";
    }
    return node.getSpec().getTaints().stream().anyMatch(KubeletNodeMapper::keepsJobsOff)
        ? "Tainted"
        : null;
  }

  /** Judges as kube-scheduler will, but for the taint that only repeats a cordon. */
  private static boolean keepsJobsOff(Taint taint) {
    return !"PreferNoSchedule".equals(taint.getEffect())
        && !"node.kubernetes.io/unschedulable".equals(taint.getKey())
        && !(NodeMetadataKeys.RESERVED_TAINT.equals(taint.getKey())
            && "NoSchedule".equals(taint.getEffect()));
  }

  private static Optional<Double> cpuFactor(Node node) {
    String factor = node.getMetadata().getLabels().get(NodeMetadataKeys.CPU_FACTOR);
    if (factor != null && !POSITIVE.matcher(factor).matches()) {
      LOG.warnf(
          "Node %s has a CPU factor of 1, since %s is \"%s\". Set a number above 0, such as 1.5.",
          node.getMetadata().getName(), NodeMetadataKeys.CPU_FACTOR, factor);
      return Optional.empty();
    }
    return Optional.ofNullable(factor).map(Double::valueOf);
  }
}
