package io.nightgrid.operator.cache;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.nightgrid.operator.concurrent.ReplanSignal;
import io.nightgrid.operator.mapping.QuantityMapper;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.scheduler.model.site.HostResources;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tracks the resource requests of pods that aren't Nightgrid's, by node. */
@Singleton
public final class ForeignPodCache {

  private final ReplanSignal replan;
  private final Map<String, Map<String, Request>> byNode = new HashMap<>();

  /** The nodes that the planner last asked about. Pods on other nodes don't trigger a new plan. */
  private Set<String> watched = Set.of();

  ForeignPodCache(ReplanSignal replan) {
    this.replan = replan;
  }

  /** Returns once all pods are known that are bound and have not ended. */
  public void start(KubernetesClient client, InformerRunner informers) {
    var foreign = client.pods().inAnyNamespace().withoutLabel(PodContract.JOB_UID);
    var live =
        foreign
            .withoutField("spec.nodeName", "")
            .withoutField("status.phase", "Succeeded")
            .withoutField("status.phase", "Failed");
    informers.start(live, this::changed, this::deleted);
  }

  /** Rounds up, since a rank needs a whole core. */
  public synchronized Map<String, HostResources> requestsOn(Stream<String> nodes) {
    var requests = new HashMap<String, HostResources>();
    for (String node : nodes.toList()) {
      Request sum =
          byNode.getOrDefault(node, Map.of()).values().stream().reduce(Request.NONE, Request::plus);
      int cores = (int) Math.min(Integer.MAX_VALUE, (sum.milliCpu() + 999) / 1000);
      requests.put(node, new HostResources(cores, sum.memory(), sum.scratch()));
    }
    watched = Set.copyOf(requests.keySet());
    return requests;
  }

  synchronized void changed(Pod pod) {
    Request request = Request.of(pod.getSpec());
    Map<String, Request> pods =
        byNode.computeIfAbsent(pod.getSpec().getNodeName(), node -> new HashMap<>());
    if (!request.equals(pods.put(Cache.metaNamespaceKeyFunc(pod), request))) {
      signal(pod);
    }
  }

  synchronized void deleted(Pod pod) {
    byNode.computeIfPresent(
        pod.getSpec().getNodeName(),
        (node, pods) -> {
          pods.remove(Cache.metaNamespaceKeyFunc(pod));
          return pods.isEmpty() ? null : pods;
        });
    signal(pod);
  }

  private void signal(Pod pod) {
    if (watched.contains(pod.getSpec().getNodeName())) {
      replan.signal();
    }
  }

  private record Request(long milliCpu, long memory, long scratch) {
    static final Request NONE = new Request(0, 0, 0);

    /** Counts as kube-scheduler does: the most that the pod needs at any one stage of its life. */
    static Request of(PodSpec spec) {
      Request sidecars = NONE;
      Request starting = NONE;
      for (Container container : spec.getInitContainers()) {
        Request now = sidecars.plus(of(container.getResources()));
        starting = starting.max(now);
        sidecars = "Always".equals(container.getRestartPolicy()) ? now : sidecars;
      }
      Request running =
          spec.getContainers().stream()
              .map(container -> of(container.getResources()))
              .reduce(sidecars, Request::plus);
      return running.max(starting).max(of(spec.getResources())).plus(of(spec.getOverhead()));
    }

    private static Request of(@Nullable ResourceRequirements resources) {
      return resources == null ? NONE : of(resources.getRequests());
    }

    private static Request of(Map<String, Quantity> amounts) {
      Quantity cpu = amounts.get("cpu");
      return new Request(
          cpu == null ? 0 : cpu.getNumericalAmount().movePointRight(3).longValue(),
          QuantityMapper.whole(amounts.get("memory")),
          QuantityMapper.whole(amounts.get("ephemeral-storage")));
    }

    Request plus(Request other) {
      return new Request(milliCpu + other.milliCpu, memory + other.memory, scratch + other.scratch);
    }

    Request max(Request other) {
      return new Request(
          Math.max(milliCpu, other.milliCpu),
          Math.max(memory, other.memory),
          Math.max(scratch, other.scratch));
    }
  }
}
