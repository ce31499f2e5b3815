package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class WrongManifestIT {
  @Test
  void wrongJobsAreRefusedNamingTheField(ExampleSite site) {
    YamlDocument job = site.prepare("impact", "wrong").manifest();

    assertRefused(site, job.with("/spec/ranks", 0), "spec.ranks");
    assertRefused(site, job.with("/spec/ranks", "twelve"), "spec.ranks");
    assertRefused(site, job.with("/spec/ranks", 5_000_000_000L), "spec.ranks");
    assertRefused(site, job.with("/spec/rank", 12), "spec.rank");
    assertRefused(site, job.with("/spec/runAs/user", 0), "spec.runAs.user");
    assertRefused(site, job.without("/spec/runAs"), "spec.runAs");
    assertRefused(site, job.with("/spec/storage/path", "proj/crash"), "spec.storage.path");
    assertRefused(site, job.with("/spec/input", "../other/main.k"), "spec.input");
    assertRefused(site, job.with("/spec/checkpoint/every", "20 minutes"), "spec.checkpoint.every");
    assertRefused(site, job.with("/spec/checkpoint/every", "0s"), "spec.checkpoint.every");
    assertRefused(site, job.with("/spec/placement/hosts", "Laptops"), "spec.placement.hosts");
    assertRefused(site, job.without("/spec"), "spec is required");
  }

  @Test
  void resourcesStoredByEarlierReleasesAreNotAmongTheWrongOnes(ExampleSite site) {
    String samples = CheckoutPaths.file("crds/src/test/resources/stored").toString();

    String answer =
        site.cluster()
            .kubectl()
            .run(
                "create",
                "--dry-run=server",
                "--validate=strict",
                "--recursive",
                "--filename=" + samples);

    assertThat(answer.lines()).hasSize(6).allMatch(line -> line.contains("/stored created"));
  }

  @Test
  void whatDefinesTheComputationCannotBeChanged(ExampleSite site) {
    YamlDocument job =
        site.prepare("impact", "fixed").with("/spec/suspend", true).submit().manifest();

    assertRefused(site, job.with("/spec/ranks", 8), "spec.ranks");
    assertRefused(site, job.with("/spec/args", List.of()), "spec.args");
    assertRefused(site, job.without("/spec/solverName"), "spec.solverName");
  }

  @Test
  void wrongSiteManifestsAreRefusedNamingTheField(ExampleSite site) {
    YamlDocument window = site.manifest("nights");
    assertRefused(site, window.with("/spec/open/0/from", "25:00"), "spec.open[0].from");
    assertRefused(
        site, window.with("/spec/open/1/days", List.of("Caturday")), "spec.open[1].days[0]");
    assertRefused(
        site, window.with("/spec/blackouts/0/to", "2027-01-01T00:00"), "spec.blackouts[0].to");

    YamlDocument pool = site.manifest("pool");
    assertRefused(site, pool.with("/spec/size/max", -1), "spec.size.max");
    assertRefused(
        site, pool.with("/spec/criteria/minFreeDisk", "18 GB"), "spec.criteria.minFreeDisk");

    YamlDocument solver = site.manifest("solvers");
    assertRefused(site, solver.with("/spec/dialect", "Nastran"), "spec.dialect");
    assertRefused(site, solver.without("/spec/mpi"), "spec.mpi");
  }

  @Test
  void exampleWindowIsAcceptedAndAnUnknownZoneIsReported(ExampleSite site) {
    LocalKubectl kubectl = site.cluster().kubectl();
    kubectl.apply(site.manifest("nights"));
    kubectl.run("wait", "--for=condition=Ready", "--timeout=3m", "timewindow/nights");

    kubectl.apply(site.manifest("nights").with("/spec/timeZone", "America/Motown"));

    kubectl.run("wait", "--for=condition=Ready=False", "--timeout=3m", "timewindow/nights");
    assertThat(kubectl.run("get", "timewindow/nights", "--output=jsonpath={.status.conditions}"))
        .contains("America/Motown");
  }

  private static void assertRefused(ExampleSite site, YamlDocument manifest, String words) {
    ForegroundProcess.Result result = site.cluster().kubectl().attemptApply(manifest);

    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(result.output()).contains(words);
  }
}
