package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Scripts that get signals, and scripts that send them. */
@ExtendWith(SharedSiteExtension.class)
class SelfSavingJobIT {
  private static final String NAMESPACE = "--namespace=" + ExampleSite.NAMESPACE;

  @Test
  void batchScriptThatSavesItselfRunsForMoreNightsThanAJobThatSavesNothingIsGiven(
      ExampleSite site) {
    String script =
        """
        #!/bin/bash
        #BSUB -n 1 -We 30:00 -o self.out
        trap 'echo "saved night $NIGHTGRID_ATTEMPT" | tee -a state; exit 143' TERM
        [ "$(cat state 2>/dev/null | wc -l)" != 4 ] || { echo done; exit; }
        touch "night-$NIGHTGRID_ATTEMPT"
        while :; do sleep 1; done 2>/dev/null
        """;
    ExampleJob job =
        submit(site, "self", "job.lsf", script, "--checkpoint=self", "--hosts=desktops");

    for (int night = 1; night <= 4; night++) {
      site.openWindow();
      Path begun = job.folder().resolve("night-" + night);
      Poller.until("the script runs", () -> Files.exists(begun));
      site.keepWindowClosed();
      assertThat(job.awaitEndOf(night).savedUpTo()).isEqualTo("the state that it saved itself");
    }
    site.openWindow();
    job.awaitPhase("Succeeded");

    assertThat(job.folder().resolve("self.out"))
        .hasContent("saved night 1\nsaved night 2\nsaved night 3\nsaved night 4\ndone");
  }

  @Test
  void scriptThatSignalsItsProcessGroupRunsOnceAndItsOutputsComeBack(ExampleSite site) {
    String script = "trap 'kill 0' EXIT\nsleep 3600 &\necho $NIGHTGRID_ATTEMPT >answer\n";
    ExampleJob job = submit(site, "kill-zero", "job.sh", script, "--solver=shell", "--ranks=1");

    DynaJobStatus status = job.awaitPhase("Failed");

    assertThat(status.message()).contains("code 143", "kill 0");
    assertThat(job.history()).hasSize(1);
    assertThat(job.result("answer")).hasContent("1");
  }

  private static ExampleJob submit(
      ExampleSite site, String name, String file, String text, String... options) {
    Path folder = UncheckedFiles.publicFolder(site.cluster().sandbox().folder().resolve(name));
    UncheckedFiles.write(folder.resolve(file), text);
    LocalJobUser.current().own(folder);
    var kubectl = site.cluster().kubectl();
    String plugin = CheckoutPaths.command("kubectl-nightgrid").toString();
    ProcessBuilder submit = kubectl.command(plugin, "submit", file, NAMESPACE, "--name=" + name);
    submit.command().addAll(List.of(options));
    // A batch script runs in the folder that it was submitted from.
    ForegroundProcess.run(submit.directory(folder.toFile()), "").orFail();
    return new ExampleJob(
        site.cluster(),
        YamlDocument.parse(kubectl.run("get", "dynajob", name, NAMESPACE, "--output=yaml")));
  }
}
