package io.nightgrid.e2e.scenarios;

import static io.nightgrid.e2e.fixtures.LocalJobUser.OTHER_GROUP;
import static io.nightgrid.e2e.fixtures.LocalJobUser.PROJECT_GROUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.security.auth.module.UnixSystem;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.nightgrid.api.names.EnvironmentSecrets;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.order.OrderSecretVariables;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a job is given of its user's groups and of its namespace's Secrets, and what it is not. */
@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class SecretsAndGroupsIT {
  private static final String SECRET =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: tokens, namespace: crash}
      stringData: {token: "it's $HOME", options: -XX:NoSuchOption}
      """;

  private static final String READER =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: tokens, namespace: crash}
      rules: [{apiGroups: [""], resources: [secrets], resourceNames: [tokens], verbs: [get]}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: tokens, namespace: crash}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tokens}
      subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: engineer}]
      """;

  private static final String SCRIPT =
      """
      id -G >groups
      env >variables
      until [ -e "$NIGHTGRID_JOB_DIR.done" ]; do sleep 0.1; done
      """;

  @BeforeEach
  void makeSecret(ExampleSite site) {
    site.cluster().kubectl().attempt(SECRET, "apply", "--filename=-").orFail();
  }

  @Test
  void jobGetsItsGrantedGroupsAndItsSecretsWhileItsPodsShowNone(ExampleSite site)
      throws WireFormatException {
    site.openWindow();
    ExampleJob lacking =
        job(site, "lacking").with("/spec/secretEnv", List.of(variable("TOKEN", "absent"))).submit();
    ExampleJob job =
        job(site, "given")
            .with("/spec/placement/hosts", "Desktops")
            .with("/spec/runTime", "1m")
            .with("/spec/runAs/supplementalGroups", List.of(0, PROJECT_GROUP, OTHER_GROUP))
            .with(
                "/spec/secretEnv",
                List.of(variable("TOKEN", "token"), variable("JAVA_TOOL_OPTIONS", "options")))
            .submit();

    job.awaitRunning(1);
    assertThat(job.status().message()).contains("It can't checkpoint");
    Pod pod = job.pods().get(0);
    RunOrder order =
        new SignedRunOrder(pod.getSpec().getContainers().get(0).getEnv().get(0).getValue())
            .unverified();
    assertThat(order.gang().credential().privateKey()).isNull();
    assertThat(pod + VersionedJson.write(order)).doesNotContain("it's");
    var key =
        site.cluster()
            .client()
            .secrets()
            .inNamespace(ExampleSite.NAMESPACE)
            .withName(OrderSecretVariables.gangKey(order.job().uid(), 1).name());
    assertThat(key.get()).isNotNull();
    job.letFinish();
    job.awaitPhase("Succeeded");

    assertThat(UncheckedFiles.read(job.result("variables")))
        .contains("TOKEN=it's $HOME\n", "JAVA_TOOL_OPTIONS=-XX:NoSuchOption\n")
        .doesNotContain("NIGHTGRID_SECRET_");
    // Only an agent that is root can give a job other groups than its own.
    if (new UnixSystem().getUid() == 0) {
      assertThat(UncheckedFiles.read(job.result("groups")))
          .isEqualTo(LocalJobUser.current().group() + " " + PROJECT_GROUP + "\n");
    }
    Poller.until("the gang's key has gone", () -> key.get() == null);

    assertThat(lacking.awaitPhase("Failed").message())
        .contains("absent", "tokens", "retry lacking -n crash");
  }

  @Test
  void onlyThoseWhoMayReadASecretCanNameIt(ExampleSite site) {
    LocalKubectl admin = site.cluster().kubectl();
    ExampleJob job =
        job(site, "many")
            .with("/spec/suspend", true)
            .with(
                "/spec/secretEnv",
                IntStream.range(0, 16).mapToObj(index -> variable("V" + index, "token")).toList());
    Map<String, ?> bucket = Map.of("s3", Map.of("url", "s3://crash/roof", "secretName", "backups"));
    String refusal = "which you may not read";
    try (var engineer = new EngineerShell(site.cluster())) {
      UncheckedFiles.write(engineer.home().resolve("job.yaml"), job.manifest().yaml());
      UncheckedFiles.write(
          engineer.home().resolve("s3.yaml"), job.with("/spec/storage", bucket).manifest().yaml());
      assertThat(engineer.type("! kubectl create -f job.yaml 2>&1").orFail())
          .contains("Secret tokens, " + refusal);

      admin.attempt(READER, "apply", "--filename=-").orFail();
      assertThat(engineer.type("! kubectl create -f s3.yaml 2>&1").orFail())
          .contains("Secret backups, " + refusal);
      engineer.type("kubectl create -f job.yaml").orFail();

      admin.attempt(READER, "delete", "--filename=-").orFail();
      String patch = "kubectl patch dynajob/many -n crash --type=merge -p ";
      assertThat(engineer.type("! " + patch + "'{\"spec\":{\"postRun\":[\"env\"]}}' 2>&1").orFail())
          .contains(refusal);
      engineer.type(patch + "'{\"spec\":{\"cancel\":true}}'").orFail();
      assertThat(engineer.type("kubectl get namespace crash -o yaml").orFail())
          .contains("nightgrid.io/groups");
    }
  }

  @Test
  void engineerWritesAndNamesOnlyTheirOwnEnvironments(ExampleSite site) {
    String own = EnvironmentSecrets.namePrefix("engineer") + "a";
    String foreign = EnvironmentSecrets.namePrefix("engineer-2") + "a";
    String create =
        "kubectl -n crash create secret generic %s --type=%s --from-literal=env-0=x -o json";
    ExampleJob job = job(site, "own").with("/spec/suspend", true);

    try (var engineer = new EngineerShell(site.cluster())) {
      for (String name : List.of(own, foreign)) {
        ExampleJob naming =
            job.with("/spec/command", Map.of("program", "env", "environmentSecret", name));
        UncheckedFiles.write(engineer.home().resolve(name), naming.manifest().yaml());
      }
      engineer.type(create.formatted(own, EnvironmentSecrets.TYPE) + " >own.json").orFail();
      engineer.type("kubectl replace -f own.json").orFail();
      for (String refused :
          List.of(
              create.formatted(foreign, EnvironmentSecrets.TYPE),
              create.formatted(own + "b", "Opaque"),
              "kubectl -n crash delete secret tokens --wait=false")) {
        assertThat(engineer.type("! " + refused + " 2>&1").orFail()).contains("may write only");
      }
      assertThat(engineer.type("! kubectl create -f " + foreign + " 2>&1").orFail())
          .contains("which you may not read");
      engineer.type("kubectl create -f " + own).orFail();
      engineer.type("kubectl -n crash delete secret " + own + " --wait=false").orFail();
    }
  }

  @Test
  void operatorCanTouchNoSecretOfATeam(ExampleSite site) {
    var operator =
        new LocalKubectl(
            site.cluster()
                .controlPlane()
                .kubeconfigForServiceAccount(LocalOperator.NAMESPACE, "nightgrid-operator"));
    try (var client = operator.connect()) {
      var secrets = client.secrets().inNamespace(ExampleSite.NAMESPACE);
      var other = new SecretBuilder().withNewMetadata().withName("other").endMetadata().build();

      assertThatThrownBy(() -> secrets.withName("tokens").get()).hasMessageContaining("forbidden");
      assertThatThrownBy(() -> secrets.withName("tokens").delete())
          .hasMessageContaining("only the keys of gangs");
      assertThatThrownBy(() -> secrets.resource(other).create())
          .hasMessageContaining("only the keys of gangs");
    }
  }

  @Test
  void solverWithAFaultyPatternSaysSoAndHoldsItsJobs(ExampleSite site) {
    LocalKubectl admin = site.cluster().kubectl();
    admin.apply(
        YamlDocument.parse(
            """
        apiVersion: nightgrid.io/v1alpha1
        kind: Solver
        metadata: {name: faulty}
        spec: {dialect: Custom, executable: /bin/sh, custom: {checkpoint: {files: "*.cpt"}}}
        """));

    job(site, "held")
        .with("/spec/solverName", "faulty")
        .submit()
        .awaitWaiting("not a regular expression");

    admin.run("wait", "solver/faulty", "--for=condition=Stalled");
    admin.run("delete", "solver/faulty");
  }

  @Test
  void manifestGetsNoTimeToLiveAndOneFromAnEarlierDefaultCanBeRemoved(ExampleSite site) {
    LocalKubectl admin = site.cluster().kubectl();
    String field = "ttlSecondsAfterFinished";
    String[] list = {"get", "dynajobs", "--all-namespaces", "--output=json"};
    ExampleJob job = job(site, "kept").with("/spec/suspend", true).submit();
    assertThat(admin.run(list)).contains("kept").doesNotContain(field);
    admin.run(
        "patch",
        "dynajob",
        job.name(),
        "--namespace=crash",
        "--type=merge",
        "--patch={\"spec\": {\"" + field + "\": 2592000}}");

    admin
        .attempt(
            admin.run(list),
            "patch",
            "--filename=-",
            "--type=merge",
            "--patch={\"spec\": {\"" + field + "\": null}}")
        .orFail();

    assertThat(admin.run(list)).contains("kept").doesNotContain(field);
  }

  private static ExampleJob job(ExampleSite site, String name) {
    ExampleJob job = site.prepare("wait", name).with("/spec/ranks", 1);
    UncheckedFiles.write(job.folder().resolve("wait.sh"), SCRIPT);
    return job;
  }

  private static Map<String, String> variable(String name, String key) {
    return Map.of("name", name, "secretName", "tokens", "key", key);
  }
}
