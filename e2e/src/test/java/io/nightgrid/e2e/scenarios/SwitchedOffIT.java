package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Kubernetes' own node controller, and Node objects that stand in for dead machines. */
@ExtendWith(SharedSiteExtension.class)
class SwitchedOffIT {
  private static final String STAND_IN = "stand-in";
  private static final int DESKTOPS = 100;

  private KubernetesClient client;

  @Test
  void failedServerIsEvictedAheadOfAHundredDarkDesktops(ExampleSite site) {
    client = site.cluster().client();
    var labels = new HashMap<>(site.cluster().node("ws-1").getMetadata().getLabels());
    labels.keySet().removeAll(List.of("site", NodeMetadataKeys.POOL));
    try {
      for (int number = 0; number < DESKTOPS; number++) {
        createDead("dark-" + number, labels);
      }
      Poller.until("the controller has begun on the desktops", () -> evicted() > 0);

      createDead("server-dead", Map.of());

      // Were they all in one zone's queue, this would take hours.
      Poller.until("the server is evicted", () -> isEvicted(site.cluster().node("server-dead")));
      assertThat(evicted()).isLessThan(DESKTOPS / 2);
    } finally {
      client.nodes().withLabel(STAND_IN).delete();
    }
  }

  private long evicted() {
    return client.nodes().withLabel(STAND_IN).list().getItems().stream()
        .filter(SwitchedOffIT::isEvicted)
        .count();
  }

  private static boolean isEvicted(Node node) {
    return node.getSpec().getTaints().stream()
        .anyMatch(taint -> taint.getEffect().equals("NoExecute"));
  }

  private void createDead(String name, Map<String, String> labels) {
    client
        .resource(
            new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels(labels)
                .addToLabels(STAND_IN, "")
                .endMetadata()
                .withNewSpec()
                .withUnschedulable()
                .endSpec()
                .withNewStatus()
                .addNewCondition()
                .withType("Ready")
                .withStatus("False")
                .endCondition()
                .endStatus()
                .build())
        .create();
  }
}
