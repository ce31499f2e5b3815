package io.nightgrid.e2e.soak.check;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleSite;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Creates a node and pods that are not Nightgrid's, some of them where Nightgrid works, and finds
 * out whether anything has changed them.
 */
final class ForeignObjectChecker {
  static final String NAME = "production";

  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {namespace: crash}
      spec:
        tolerations: [{operator: Exists}]
        securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
        containers:
          - name: web
            image: web
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      """;

  private final KubernetesClient client;
  private final List<HasMetadata> objects = new ArrayList<>();

  ForeignObjectChecker(LocalCluster cluster) {
    client = cluster.client();
    var kubectl = cluster.kubectl();
    kubectl.apply(
        YamlDocument.parse("{apiVersion: v1, kind: Node, metadata: {labels: {site: studio}}}")
            .with("/metadata/name", NAME));
    objects.add(cluster.node(NAME));
    for (String node : List.of(NAME, cluster.desktops().get(0).name())) {
      String name = NAME + "-on-" + node;
      kubectl.apply(
          YamlDocument.parse(POD).with("/metadata/name", name).with("/spec/nodeName", node));
      objects.add(client.pods().inNamespace(ExampleSite.NAMESPACE).withName(name).require());
    }
  }

  /** Returns what was done to them, by the API server's own record of who wrote what. */
  List<String> modifications() {
    return objects.stream().flatMap(this::modifications).toList();
  }

  private Stream<String> modifications(HasMetadata original) {
    String name = original.getKind() + " " + original.getMetadata().getName();
    HasMetadata now = client.resource(original).get();
    if (now == null || now.isMarkedForDeletion()) {
      return Stream.of(name + " was deleted");
    }
    return now.getMetadata().getManagedFields().stream()
        .filter(write -> !write.getManager().startsWith("kube"))
        // An agent says in a stray pod's status why it won't run it.
        .filter(write -> !(now instanceof Pod && "status".equals(write.getSubresource())))
        .map(write -> name + " was written by " + write.getManager());
  }
}
