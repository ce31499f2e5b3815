package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be tested of {@code make test-kind} on a machine that has no Docker engine. */
class KindIT {
  @Test
  void withoutAnEngineItSaysSoAndFails(@TempDir Path folder) {
    Disk.permit(Disk.write(folder.resolve("docker"), "#!/bin/sh\nexit 1\n"), "rwx------");
    var script = new ProcessBuilder(Checkout.file("hack/kind/test").toString());
    script.environment().merge("PATH", folder.toString(), (old, ours) -> ours + ":" + old);

    Program.Result result = Program.run(script, "");

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.output()).contains("no Docker engine answers", "make test");
  }
}
