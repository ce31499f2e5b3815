package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.OwnerTerminal;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
class BackgroundWorkIT {
  /** The work waits for the file {@code go}, and uses a core for as long as that exists. */
  private static final String WORK =
      "(cd '%s'; : > waiting; until [ -e go ]; do sleep 1; done; while [ -e go ]; do :; done) &";

  @Test
  void ownersWorkOnAFollowerHasTheWholeGangCheckpointAndLeave(ExampleSite site) throws IOException {
    Path flags = site.cluster().sandbox().publicFolder("background-work");
    OwnerTerminal terminal = site.cluster().host("ws-3").terminal();
    terminal.type(WORK.formatted(flags));
    Poller.until("the work waits", () -> Files.exists(flags.resolve("waiting")));
    terminal.backdateLastInput();
    // On a loaded machine the work may get only a small part of a core.
    site.cluster().kubectl().apply(site.manifest("pool").with("/spec/criteria/maxOwnerCpu", "30m"));
    site.awaitIdleDesktops();
    site.openWindow();
    ExampleJob job =
        DesktopImpactRun.prepare(site, "owner-busy").with("/spec/checkpoint/every", "1h").submit();
    PastAttempt first;
    try {
      assertThat(ExampleJob.nodesOf(job.awaitRunning(1)).indexOf("ws-3")).isPositive();
      Poller.until("the ranks compute", () -> site.cluster().host("ws-3").ranks() > 0);

      Files.createFile(flags.resolve("go"));

      first = job.awaitEndOf(1);
    } finally {
      Files.deleteIfExists(flags.resolve("go"));
      site.cluster().kubectl().apply(site.manifest("pool"));
    }
    assertThat(first.reason()).isEqualTo("OwnerBusy");
    DesktopImpactRun.assertFinishesWithTheRightResult(site, job);
    assertThat(job.awaitEndOf(2).resumedFrom()).isNotNull().isEqualTo(first.savedUpTo());
    Path log = site.cluster().sandbox().logs().resolve("ws-3.log");
    assertThat(log).content().contains("STOP").doesNotContain("modify taints");
  }
}
