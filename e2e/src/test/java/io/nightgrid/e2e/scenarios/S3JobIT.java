package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.Kubectl;
import io.nightgrid.e2e.cluster.Manifest;
import io.nightgrid.e2e.fixtures.Impact;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.ObjectStore;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Wait;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSite.class)
class S3JobIT {
  private static final int LEGS = 4;

  @Test
  void jobInABucketMovesFromDesktopsToTheClusterAndItsResultsOutliveIt(Site site) {
    Kubectl kubectl = site.cluster().kubectl();
    kubectl.apply(
        Manifest.parse("{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: crash}}")
            .with("/stringData", ObjectStore.CREDENTIALS));
    try (var server = new ObjectStore(site.cluster().sandbox())) {
      var impact = new Impact(site, LEGS);
      Job inFolder = impact.prepare("in-bucket");
      server.write("rod/in.impact", Disk.read(inFolder.folder().resolve("in.impact")));
      var s3 =
          Map.of(
              "url", ObjectStore.URL + "/rod", "endpoint", server.endpoint(), "secretName", "keys");
      Job job = inFolder.with("/spec/storage", Map.of("s3", s3));

      site.openWindow();
      job.with("/spec/placement/hosts", "Desktops").submit().awaitCheckpoint(1, 0);
      assertThat(job.pods()).hasSize(3).asString().doesNotContain("test-secret");
      site.keepWindowClosed();
      job.awaitEndOf(1);
      inFolder.letFinish();
      job.with("/spec/placement/hosts", "Any").submit().awaitPhase("Succeeded");
      assertThat(job.awaitEndOf(2).resumedFrom()).startsWith("step ");

      kubectl.run("delete", "dynajob", job.name());
      Wait.until("its pods are gone", () -> job.pods().isEmpty());
      assertThat(server.read("rod/results/in-bucket/" + Impact.RESULT))
          .contains(Disk.read(impact.uninterruptedResult()));
    } finally {
      kubectl.run("delete", "secret", "keys");
    }
  }
}
