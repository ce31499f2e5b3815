package io.nightgrid.operator.controller.solver;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.controller.AnnotationPatcher;
import io.nightgrid.operator.leaderelection.LeadershipAcquiredEvent;
import io.nightgrid.protocol.report.HostInventory;
import io.nightgrid.protocol.report.SolverPrograms;
import io.nightgrid.protocol.wire.VersionedJson;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Tells each agent that keeps an inventory which paths the Solvers need. */
@Singleton
final class SolverProgramsPublisher {
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private final KubernetesClient client;
  private final ResourceCaches caches;

  SolverProgramsPublisher(KubernetesClient client, ResourceCaches caches) {
    this.client = client;
    this.caches = caches;
  }

  void start(@Observes LeadershipAcquiredEvent leadership) {
    leadership.repeat("solver-programs", this::publish, Duration.ZERO, PERIOD);
  }

  private void publish() {
    List<String> paths =
        caches.solvers().list().flatMap(solver -> solver.getSpec().hostPaths().stream()).toList();
    String text = VersionedJson.write(new SolverPrograms(SolverPrograms.VERSION, paths));
    Stream<Node> nodes =
        caches
            .nodes()
            .list()
            .filter(
                node -> node.getMetadata().getAnnotations().containsKey(HostInventory.ANNOTATION));
    AnnotationPatcher.setOnEach(client, nodes, SolverPrograms.ANNOTATION, text);
  }
}
