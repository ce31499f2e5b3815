package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.flowcontrol.v1.FlowSchema;
import io.nightgrid.e2e.cluster.HelmRunner;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart, through the real helm. Every other scenario runs with its roles. */
@Tag("core")
class ChartIT {
  @TempDir Path folder;

  @Test
  void rendersTheSameBytesTwiceWithNoValuesAndHoldsNoSecret() {
    String first = render().orFail();

    assertThat(render().orFail()).isEqualTo(first);
    assertThat(first).contains("replicas: 2").doesNotContain("kind: Secret");
  }

  @ParameterizedTest
  @CsvSource({
    "replica=3, replica",
    "slots.lenght=2m, lenght",
    "slots.length=120, /slots/length",
    "containers.volumes[0].mountPath=/proj, source",
    "licenses.commands.lsdyna=echo 4, /licenses/commands/lsdyna",
    "gangPorts.last=23018, Raise gangPorts.last"
  })
  void wrongValueIsRefusedByName(String value, String words) {
    ForegroundProcess.Result result = render("--set=" + value);

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.output()).contains(words);
  }

  @Test
  void licenceScriptSavedOnWindowsGivesTheSameChart() {
    String option = "--set-file=licenses.commands.lsdyna=";
    String clean = "#!/bin/sh\necho \"4 {{ sièges }}\"\n";
    Path unix = UncheckedFiles.write(folder.resolve("unix"), clean);
    Path windows =
        UncheckedFiles.write(folder.resolve("windows"), "\ufeff" + clean.replace("\n", "\r\n"));

    assertThat(render(option + windows).orFail())
        .isEqualTo(render(option + unix).orFail())
        .contains("4 {{ sièges }}");
  }

  @Test
  @ExtendWith(SharedSiteExtension.class)
  void desktopsQueueApartFromServersAndASecondApplyShowsNoDiff(ExampleSite site) {
    LocalCluster cluster = site.cluster();
    var schemas = cluster.client().resources(FlowSchema.class);
    String ours = schemas.withName("nightgrid-desktops").require().getMetadata().getUid();
    Poller.until(
        "a desktop's request has its own queue", () -> asNode(cluster, "ws-1").contains(ours));
    assertThat(asNode(cluster, "hpc-1"))
        .contains(schemas.withName("system-node-high").require().getMetadata().getUid());

    ForegroundProcess.Result diff =
        cluster
            .kubectl()
            .attempt(
                render("--set=replicas=0").orFail(),
                "diff",
                "--server-side",
                "--force-conflicts",
                "--filename=-");
    assertThat(diff.orFail()).isEmpty();
  }

  @Test
  @ExtendWith(SharedSiteExtension.class)
  void operatorsPodIsRestrictedAndEachRoleEndsWhereItShould(ExampleSite site) {
    LocalCluster cluster = site.cluster();
    Deployment operator =
        cluster
            .client()
            .resources(Deployment.class)
            .inNamespace(LocalOperator.NAMESPACE)
            .withName("nightgrid-operator")
            .require();
    var pod =
        new PodBuilder()
            .withNewMetadata()
            .withName("operator")
            .endMetadata()
            .withSpec(operator.getSpec().getTemplate().getSpec())
            .editSpec()
            .withServiceAccountName("default")
            .withServiceAccount("default")
            .endSpec();
    // The team's namespace enforces the level.
    cluster
        .client()
        .pods()
        .inNamespace(ExampleSite.NAMESPACE)
        .resource(pod.build())
        .dryRun()
        .create();

    assertThat(verbs(cluster, "view", "dynajobs")).contains("list").doesNotContain("create");
    assertThat(verbs(cluster, "edit", "dynajobs")).contains("create").doesNotContain("top", "*");
    assertThat(verbs(cluster, "admin", "solvers")).isEmpty();
    assertThat(verbs(cluster, "nightgrid-admin", "dynajobs")).contains("top");
    assertThat(verbs(cluster, "nightgrid-admin", "solvers")).contains("update");
    assertThat(verbs(cluster, "nightgrid-operator", "secrets")).containsExactly("create", "delete");
  }

  private static List<String> verbs(LocalCluster cluster, String role, String resource) {
    return cluster.client().rbac().clusterRoles().withName(role).require().getRules().stream()
        .filter(rule -> rule.getResources().contains(resource))
        .flatMap(rule -> rule.getVerbs().stream())
        .toList();
  }

  /** Returns a request's trace, whose headers name the flow schema that took it. */
  private static String asNode(LocalCluster cluster, String name) {
    LocalKubectl admin = cluster.kubectl();
    return admin.run(
        "get",
        "--raw=/api/v1/nodes/" + name,
        "--as=system:node:" + name,
        "--as-group=system:nodes",
        "--v=8");
  }

  private static ForegroundProcess.Result render(String... options) {
    var helm =
        new ProcessBuilder(
            CheckoutPaths.tool("helm"),
            "template",
            HelmRunner.RELEASE,
            HelmRunner.CHART.toString(),
            "--namespace=" + LocalOperator.NAMESPACE);
    helm.command().addAll(List.of(options));
    return ForegroundProcess.run(helm, "");
  }
}
