package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;
import io.nightgrid.e2e.fixtures.LocalS3Server;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A LAMMPS job in a bucket, and an engineer who has a key of their own and may read no Secret. */
@ExtendWith(SharedSiteExtension.class)
class ExtendIT {
  /** More than one desktop holds. */
  private static final int RANKS = 6;

  /** It reads the dump of the job that it extends, so that other args make a longer run. */
  private static final Path INPUT =
      CheckoutPaths.file("mpi-launcher/src/test/resources/lammps/self-pausing.in");

  private EngineerShell engineer;
  private LocalS3Server server;

  @BeforeEach
  void setUpBucketAndKeys(ExampleSite site) {
    site.cluster()
        .kubectl()
        .apply(
            YamlDocument.parse(
                    "{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: crash}}")
                .with("/stringData", LocalS3Server.CREDENTIALS));
    server = new LocalS3Server(site.cluster().sandbox());
    engineer = new EngineerShell(site.cluster());
    engineer.type("export PATH=" + CheckoutPaths.file("bin") + ":$PATH").orFail();
    LocalS3Server.CREDENTIALS.forEach(
        (name, value) -> engineer.type("export " + name + "=" + value).orFail());
  }

  @AfterEach
  void putBack(ExampleSite site) {
    server.close();
    engineer.close();
    site.cluster().kubectl().run("delete", "secret", "keys");
  }

  @Test
  void jobThatMovesIsStoppedAndIsExtendedEndsAsOneLongRunDoes(ExampleSite site) throws IOException {
    ExampleJob inFolder = new LammpsImpactExample(site, 2, RANKS).prepare("short");
    server.write("rod/in.impact", UncheckedFiles.read(INPUT));
    var s3 =
        Map.of(
            "url", LocalS3Server.URL + "/rod", "endpoint", server.endpoint(), "secretName", "keys");
    ExampleJob first = inFolder.with("/spec/storage", Map.of("s3", s3));

    assertThat(followFromDesktopsToItsStop(site, first))
        .containsOnlyOnce("Progress: 50.0%")
        .containsSubsequence(
            "Attempt 1 starts on ws-", "Attempt 2 starts on hpc-1", "Job short: Stopped.");
    assertThat(first.awaitEndOf(2).resumedFrom()).isEqualTo("step 50");
    assertThat(server.read("rod/results/short/nightgrid.log").orElseThrow()).contains("50.0%");

    first
        .with("/metadata/name", "longer")
        .with("/spec/restartFrom", Map.of("jobName", "short"))
        .with("/spec/args", List.of("-var", "chunks", "4"))
        .with("/spec/postRun", List.of("sh", "-c", "sed -n 2p final.dump >'last step'"))
        .submit()
        .awaitPhase("Succeeded");

    String fetch = "kubectl nightgrid fetch Longer -n crash --to 'mes résultats'";
    assertThat(engineer.type(fetch).orFail()).contains("100%");
    assertThat(engineer.type("cat 'mes résultats/last step'").orFail()).isEqualTo("200");
    assertThat(engineer.type("kubectl nightgrid logs longer -n crash").orFail())
        .contains("the dump of job short, at step 50");

    engineer.type("kubectl delete dynajobs short longer -n crash").orFail();
    assertThat(server.read("rod/results/longer/" + LammpsImpactExample.RESULT))
        .contains(
            UncheckedFiles.read(
                new LammpsImpactExample(site, 4, RANKS).uninterruptedResult(INPUT)));
  }

  /** Returns what {@code logs -f} has printed. */
  private String followFromDesktopsToItsStop(ExampleSite site, ExampleJob job) throws IOException {
    site.openWindow();
    job.with("/spec/placement/hosts", "Desktops").submit();
    try (var logs = engineer.start("kubectl nightgrid logs -f short -n crash")) {
      assertThat(logs.awaitOutput("Progress: 50.0%")).contains("Progress: 50.0%");
      assertThat(job.pods()).hasSize(2).asString().doesNotContain("test-secret");
      Poller.until("that is saved", () -> "step 50".equals(job.awaitCheckpoint(1, 0).position()));

      site.keepWindowClosed();
      job.awaitEndOf(1);
      ExampleJob anywhere = job.with("/spec/placement/hosts", "Any").submit();
      Poller.until("it has resumed", () -> job.awaitRunning(2).resumedFrom() != null);
      logs.awaitOutput("Attempt 2 starts");
      anywhere.with("/spec/stop", true).submit().awaitPhase("Stopped");

      assertThat(logs.awaitExit()).isZero();
      return UncheckedFiles.read(logs.file());
    }
  }
}
