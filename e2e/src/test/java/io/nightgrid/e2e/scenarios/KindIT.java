package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be tested of {@code make test-kind} on a machine that has no Docker engine. */
class KindIT {
  @Test
  void withoutAnEngineItSaysSoAndFails(@TempDir Path folder) {
    UncheckedFiles.setPermissions(
        UncheckedFiles.write(folder.resolve("docker"), "#!/bin/sh\nexit 1\n"), "rwx------");
    var script = new ProcessBuilder(CheckoutPaths.file("hack/kind/test").toString());
    script.environment().merge("PATH", folder.toString(), (old, ours) -> ours + ":" + old);

    ForegroundProcess.Result result = ForegroundProcess.run(script, "");

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.output()).contains("no Docker engine answers", "make test");
  }
}
