package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.Manifest;
import io.nightgrid.e2e.fixtures.Impact;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.ObjectStore;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A LAMMPS job in a bucket, and an engineer who has a key of their own and may read no Secret. */
@ExtendWith(SharedSite.class)
class ExtendIT {
  /** More than one desktop holds. */
  private static final int RANKS = 6;

  /** It reads the dump of the job that it extends, so that other args make a longer run. */
  private static final Path INPUT =
      Checkout.file("mpi-launcher/src/test/resources/lammps/self-pausing.in");

  private Engineer engineer;
  private ObjectStore server;

  @BeforeEach
  void setUpBucketAndKeys(Site site) {
    site.cluster()
        .kubectl()
        .apply(
            Manifest.parse(
                    "{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: crash}}")
                .with("/stringData", ObjectStore.CREDENTIALS));
    server = new ObjectStore(site.cluster().sandbox());
    engineer = new Engineer(site.cluster());
    engineer.type("export PATH=" + Checkout.file("bin") + ":$PATH").orFail();
    ObjectStore.CREDENTIALS.forEach(
        (name, value) -> engineer.type("export " + name + "=" + value).orFail());
  }

  @AfterEach
  void putBack(Site site) {
    server.close();
    engineer.close();
    site.cluster().kubectl().run("delete", "secret", "keys");
  }

  @Test
  void jobThatMovesIsStoppedAndIsExtendedEndsAsOneLongRunDoes(Site site) throws IOException {
    Job inFolder = new Impact(site, 2, RANKS).prepare("short");
    server.write("rod/in.impact", Disk.read(INPUT));
    var s3 =
        Map.of(
            "url", ObjectStore.URL + "/rod", "endpoint", server.endpoint(), "secretName", "keys");
    Job first = inFolder.with("/spec/storage", Map.of("s3", s3));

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
    assertThat(server.read("rod/results/longer/" + Impact.RESULT))
        .contains(Disk.read(new Impact(site, 4, RANKS).uninterruptedResult(INPUT)));
  }

  /** Returns what {@code logs -f} has printed. */
  private String followFromDesktopsToItsStop(Site site, Job job) throws IOException {
    site.openWindow();
    job.with("/spec/placement/hosts", "Desktops").submit();
    try (var logs = engineer.start("kubectl nightgrid logs -f short -n crash")) {
      assertThat(logs.awaitOutput("Progress: 50.0%")).contains("Progress: 50.0%");
      assertThat(job.pods()).hasSize(2).asString().doesNotContain("test-secret");
      Wait.until("that is saved", () -> "step 50".equals(job.awaitCheckpoint(1, 0).position()));

      site.keepWindowClosed();
      job.awaitEndOf(1);
      Job anywhere = job.with("/spec/placement/hosts", "Any").submit();
      Wait.until("it has resumed", () -> job.awaitRunning(2).resumedFrom() != null);
      logs.awaitOutput("Attempt 2 starts");
      anywhere.with("/spec/stop", true).submit().awaitPhase("Stopped");

      assertThat(logs.awaitExit()).isZero();
      return Disk.read(logs.file());
    }
  }
}
