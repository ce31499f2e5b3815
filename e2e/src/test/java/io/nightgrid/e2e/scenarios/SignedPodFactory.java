package io.nightgrid.e2e.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Predicate;
import org.assertj.core.api.Assertions;

/** Makes pods by hand, with orders under the local operator's key, for a stand-in launcher. */
final class SignedPodFactory {
  static final String NAMESPACE = "default";

  private final KubernetesClient client;
  private final Path folder;

  SignedPodFactory(LocalCluster cluster, Path folder) {
    this.client = cluster.client();
    this.folder = folder;
    UncheckedFiles.setPermissions(UncheckedFiles.write(folder.resolve("starts"), ""), "rw-rw-rw-");
  }

  /** Returns a launcher that notes its start, prints, and waits for {@link #letFinish}. */
  String launcher() {
    String script =
        """
        #!/bin/sh
        here=$(dirname "$0")
        echo started >>"$here/starts"
        echo first
        echo "key ${AWS_SECRET_ACCESS_KEY-none}"
        until [ -e "$here/done" ]; do sleep 0.1; done
        echo last
        """;
    return UncheckedFiles.setPermissions(
            UncheckedFiles.write(folder.resolve("launcher"), script), "rwxr-xr-x")
        .toString();
  }

  long starts() {
    return UncheckedFiles.read(folder.resolve("starts")).lines().count();
  }

  void letFinish() {
    UncheckedFiles.write(folder.resolve("done"), "");
  }

  String key(String entry) {
    var secret =
        client.secrets().inNamespace(LocalOperator.NAMESPACE).withName(OrderSigningKeys.RESOURCE);
    return new String(Base64.getDecoder().decode(secret.require().getData().get(entry)), UTF_8);
  }

  YamlDocument order(String pod, String node, String startId) {
    return YamlDocument.parse(
            """
            version: 1
            target: {namespace: default, hostIndex: 0}
            job: {name: j, uid: u, attempt: 1, storage: {path: /none}, input: i, args: [], env: {}, memoryPerRankBytes: 0, postRun: []}
            solver: {name: s, dialect: Command, executable: /bin/true, env: {}, preExec: [], postExec: []}
            gang:
              members: [{node: any, address: 127.0.0.1, ranks: 1}]
              machineType: any
              port: 1
              credential: {certificate: "", privateKey: ""}
              formWithin: PT1M
            checkpoint: {every: PT20M, slotLength: PT5S}
            """)
        .with("/target/pod", pod)
        .with("/target/node", node)
        .with("/target/agentStartId", startId)
        .with("/job/user", LocalJobUser.current().user())
        .with("/job/group", LocalJobUser.current().group())
        .with("/startBy", Instant.now().plusSeconds(600).toString());
  }

  String sign(YamlDocument order) throws IOException, WireFormatException {
    String json = new YAMLMapper().readTree(order.yaml()).toString();
    return SignedRunOrder.sign(
            VersionedJson.read(json, RunOrder.class, RunOrder.VERSION),
            OrderSigningKeys.privateKey(key(OrderSigningKeys.PRIVATE_ENTRY)))
        .text();
  }

  /** Binds a pod that refers to the Secret "keys", as the pod of a job in S3 does. */
  void create(String name, String node, String signedOrder) {
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withName(name)
            .withNamespace(NAMESPACE)
            .endMetadata()
            .withNewSpec()
            .withNodeName(node)
            .withRestartPolicy("Never")
            .addNewContainer()
            .withName(PodContract.CONTAINER)
            .withImage("none")
            .withCommand("sh", "-c", "echo started >>" + folder.resolve("starts"))
            .addNewEnv()
            .withName(signedOrder.isEmpty() ? "NO_ORDER" : PodContract.ORDER_VARIABLE)
            .withValue(signedOrder)
            .endEnv()
            .addNewEnvFrom()
            .withNewSecretRef("keys", true)
            .endEnvFrom()
            .endContainer()
            .endSpec()
            .build();
    client.resource(pod).create();
  }

  PodResource pod(String name) {
    return client.pods().inNamespace(NAMESPACE).withName(name);
  }

  PodStatus await(String name, Predicate<PodStatus> condition) {
    return Poller.forValue(
        "pod " + name + " has the expected status",
        () -> Optional.of(pod(name).require().getStatus()).filter(condition));
  }

  void awaitRunning(String name) {
    PodStatus status = await(name, each -> each.getReason() != null || each.getStartTime() != null);
    Assertions.assertThat(status.getPhase()).as(status.getMessage()).isEqualTo("Running");
  }
}
