package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Local hosts share one file system, so a folder that is moved away stands in for a lost mount. */
@ExtendWith(SharedSiteExtension.class)
class FaultyHostIT {
  private static final Pattern ONE_FAULTY = Pattern.compile("hosts_faulty.lacks=\"Folder\",?} 1");

  @Test
  void jobOutlastsTheOnlyHostsMissingFolderAndTheHostComesBackByItself(ExampleSite site)
      throws IOException {
    ExampleJob job = site.prepare("wait", "unmounted").with("/spec/ranks", 1);
    Path away = Files.move(job.folder(), Path.of(job.folder() + ".away"));
    job.letFinish();

    job.submit().awaitWaiting("The hosts that could run the job lack the folder");
    Poller.until("the Node says so", () -> faults(site).contains("a folder in /"));
    assertThat(faults(site)).doesNotContain("unmounted");
    Poller.until(
        "the metric says so", () -> ONE_FAULTY.matcher(site.cluster().operator().metrics()).find());
    Files.move(away, job.folder());

    assertThat(job.awaitPhase("Succeeded").fruitlessAttempts()).isNull();
    assertThat(job.history().get(0).reason()).isEqualTo("HostFaulty");
    Poller.until("the Node is clear", () -> faults(site).isEmpty());
  }

  @Test
  void jobFailsOnceASecondHostAgrees(ExampleSite site) {
    site.openWindow();
    ExampleJob job =
        site.prepare("wait", "mistyped")
            .with("/spec/ranks", 1)
            .with("/spec/runTime", "1m")
            .with("/spec/placement/hosts", "Any");
    UncheckedFiles.remove(job.folder());

    DynaJobStatus status = job.submit().awaitPhase("Failed");

    assertThat(status.reason()).isEqualTo("MissingOnHosts");
    assertThat(status.message()).contains(job.folder().toString());
    assertThat(job.history()).map(PastAttempt::host).hasSize(2).doesNotHaveDuplicates();
    Poller.until("the Node is clear", () -> faults(site).isEmpty());
  }

  @Test
  void jobThatHasSavedWorkFailsWhenItsFilesAreDeletedWhileItWaits(ExampleSite site) {
    site.openWindow();
    ExampleJob job =
        site.prepare("impact", "cleaned")
            .with("/spec/ranks", 1)
            .with("/spec/placement/hosts", "Any");
    job.submit().awaitCheckpoint(1, 0);
    job.with("/spec/suspend", true).submit().awaitPhase("Suspended");
    UncheckedFiles.remove(job.folder().resolve(".nightgrid"));
    UncheckedFiles.remove(job.folder().resolve("in.impact"));

    DynaJobStatus status = job.with("/spec/suspend", false).submit().awaitPhase("Failed");

    assertThat(status.reason()).isEqualTo("MissingOnHosts");
    assertThat(status.message()).contains("holds neither its store nor its input");
    assertThat(job.history()).filteredOn(past -> "HostFaulty".equals(past.reason())).hasSize(3);
  }

  private static String faults(ExampleSite site) {
    var node = site.cluster().client().nodes().withName(AgentHostSpec.DEDICATED).require();
    return node.getMetadata().getAnnotations().getOrDefault(NodeMetadataKeys.FAULTS, "");
  }
}
