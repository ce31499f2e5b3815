package io.nightgrid.operator.controller.enrollment;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.flowcontrol.v1.FlowSchema;
import io.fabric8.kubernetes.api.model.flowcontrol.v1.PolicyRulesWithSubjects;
import io.fabric8.kubernetes.api.model.flowcontrol.v1.PolicyRulesWithSubjectsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.leaderelection.LeadershipAcquiredEvent;
import io.nightgrid.operator.mapping.NodeMapper;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Keeps the desktops' names in the chart's FlowSchema, so that the API server queues their requests
 * apart from those of production kubelets. Only the name distinguishes a desktop's certificate from
 * a server's.
 */
@Singleton
final class DesktopFlowSchemaUpdater {
  private static final String SCHEMA = "nightgrid-desktops";

  /** Every change makes each API server rebuild its queues, so a wave of joins is batched. */
  private static final Duration PERIOD = Duration.ofSeconds(10);

  /** Somebody may have recreated or edited the schema. */
  private static final int PERIODS_BETWEEN_RESYNCS = 30;

  private final KubernetesClient client;
  private final ResourceCaches caches;
  private List<String> written = List.of();
  private int periodsUntilResync;

  DesktopFlowSchemaUpdater(KubernetesClient client, ResourceCaches caches) {
    this.client = client;
    this.caches = caches;
  }

  void start(@Observes LeadershipAcquiredEvent leadership) {
    leadership.repeat("desktop-flow", this::update, Duration.ZERO, PERIOD);
  }

  private void update() {
    Stream<Node> nodes = caches.nodes().list().filter(NodeMapper::isDesktop);
    List<String> desktops = nodes.map(node -> node.getMetadata().getName()).sorted().toList();
    periodsUntilResync--;
    if (periodsUntilResync <= 0 || !desktops.equals(written)) {
      write(desktops.isEmpty() ? List.of() : List.of(rule(desktops)));
      written = desktops;
      periodsUntilResync = PERIODS_BETWEEN_RESYNCS;
    }
  }

  /** There is no schema where flow control is switched off in the chart. */
  private void write(List<PolicyRulesWithSubjects> rules) {
    FlowSchema existing = client.resources(FlowSchema.class).withName(SCHEMA).get();
    if (existing != null && !rules.equals(existing.getSpec().getRules())) {
      String patch =
          client.getKubernetesSerialization().asJson(Map.of("spec", Map.of("rules", rules)));
      client.resource(existing).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
    }
  }

  private static PolicyRulesWithSubjects rule(List<String> desktops) {
    var rule = new PolicyRulesWithSubjectsBuilder();
    for (String name : desktops) {
      rule.addNewSubject().withKind("User").withNewUser("system:node:" + name).endSubject();
    }
    return rule.addNewResourceRule()
        .withVerbs("*")
        .withApiGroups("*")
        .withResources("*")
        .withNamespaces("*")
        .withClusterScope(true)
        .endResourceRule()
        .build();
  }
}
