package io.nightgrid.e2e.desktop;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;
import io.nightgrid.e2e.fixtures.OutputComparison;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Tag("desktop")
@ExtendWith(GuestSiteExtension.class)
class GuestLammpsIT {
  private static final Path MELT = Path.of("/usr/share/lammps/examples/melt/in.melt");

  @Test
  void uneditedInputOnTwoHostsIsEndedByAKeyAtTheGreeterAndResumesToTheRightResult(
      GuestSite site, @TempDir Path plain) {
    DesktopGuest desktop = site.desktop();
    desktop.run("systemctl start lightdm");
    // The greeter's start counts as input, which must have worn off.
    desktop.await("pgrep --exact lightdm-gtk-gre --older 15");
    site.awaitAvailability(desktop, "Idle");
    GuestJob melt =
        GuestJob.prepare(site, "melt", UncheckedFiles.read(MELT))
            .with("/spec/ranks", 2)
            .with("/spec/checkpoint/every", "20s")
            .submit();
    try {
      assertThat(ExampleJob.nodesOf(melt.job().awaitRunning(1))).containsOnly("ws-1", "ws-2");
      melt.awaitCheckpoint();

      desktop.pressKey();

      assertThat(melt.job().awaitEndOf(1).reason()).isEqualTo("OwnerReturned");
      assertThat(desktop.attempt("pgrep -u engineer").output()).isBlank();
    } finally {
      desktop.run("systemctl stop lightdm");
    }
    melt.awaitEnd();
    melt.job().awaitPhase("Succeeded");
    PastAttempt last = melt.job().awaitEndOf(melt.job().history().size());
    assertThat(last.resumedFrom()).isNotNull();

    LammpsImpactExample.runPlainLammps(plain, 2, "-in", MELT.toString());
    Path log = plain.resolve("log.lammps");
    Path result = plain.resolve("result.log");
    UncheckedFiles.write(result, melt.result("log.lammps"));
    assertThat(OutputComparison.lammpsRows(result)).hasSize(6);
    assertThat(OutputComparison.match(result, log)).as(UncheckedFiles.read(result)).isTrue();
    assertThat(site.fileServer().run("stat -c %U /srv" + melt.job().result("log.lammps")))
        .isEqualTo("engineer");
  }
}
