package io.nightgrid.e2e.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DetachedClusterIT {
  /** A checkout of links, so that a cluster that the developer has up is left alone. */
  @TempDir private Path checkout;

  @BeforeEach
  void linkCheckout() throws IOException {
    for (String name : List.of("bin", ".tools", "charts", "examples")) {
      Files.createSymbolicLink(checkout.resolve(name), CheckoutPaths.file(name));
    }
  }

  @AfterEach
  void takeDown() {
    shell("bin/nightgrid-local down");
  }

  @Test
  void clusterStaysUpForKubectlUntilItIsTakenDown() {
    assertThat(shell("bin/nightgrid-local up")).contains(". .local/env");
    Path sandbox = Path.of(shell("realpath .local/projects/.."));

    String result =
        shell(
            """
            . .local/env
            touch .local/projects/wait.done
            kubectl apply -f .local/projects/wait/job.yaml
            kubectl wait --for=condition=Succeeded --timeout=3m dynajob/wait
            cat .local/projects/wait/results/wait/released.txt
            """);
    shell("bin/nightgrid-local down");

    assertThat(result).endsWith("Released in attempt 1.");
    assertThat(sandbox).doesNotExist();
    assertThat(checkout.resolve(".local")).doesNotExist();
    Poller.until("no process is left", () -> ProcessSandbox.processesIn(sandbox).isEmpty());
  }

  private String shell(String script) {
    return ForegroundProcess.run(
            new ProcessBuilder("sh", "-e").directory(checkout.toFile()), script)
        .orFail();
  }
}
