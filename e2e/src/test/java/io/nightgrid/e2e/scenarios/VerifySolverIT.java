package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.KubectlPluginRunner;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code verify-solver} on real solvers. Each input takes about half a minute on one core. */
@Tag("solvers")
@ExtendWith(SharedSiteExtension.class)
class VerifySolverIT {
  private static final String MELT =
      """
      units lj
      lattice fcc 0.8442
      region box block 0 5 0 5 0 5
      create_box 1 box
      create_atoms 1 box
      mass 1 1.0
      velocity all create 3.0 87287
      pair_style lj/cut 2.5
      pair_coeff 1 1 1.0 1.0 2.5
      fix 1 all nve
      dump 1 all atom 10000 dump.melt
      thermo 1000
      run 80000
      """;

  private ExampleSite site;
  private Path folder;

  @BeforeEach
  void makeFolder(ExampleSite shared) {
    site = shared;
    folder =
        UncheckedFiles.publicFolder(
            site.cluster().sandbox().folder().resolve("v-" + UUID.randomUUID()));
    site.openWindow();
  }

  @Test
  void lammpsIsVerifiedByItsRowsAndSteps() {
    Path input = UncheckedFiles.write(folder.resolve("in.melt"), MELT);

    assertThat(verify("lammps", input)).contains("dump.melt", "log.lammps", "lammps is verified.");
  }

  @Test
  void openFoamIsVerifiedOnTheFolderOfACase() {
    String prepare =
        """
        set -e; cd "$0"; export WM_PROJECT_DIR=/usr/share/openfoam
        cp -r "$(find /usr/share/doc/openfoam* -path '*icoFoam/cavity/cavity')"/* .
        foamDictionary system/controlDict -entry endTime -set 200
        foamDictionary system/controlDict -entry writeInterval -set 2000
        blockMesh
        """;
    ForegroundProcess.run("sh", "-c", prepare, folder.toString()).orFail();

    String solver = "--filename=" + CheckoutPaths.file("examples/solvers/openfoam.yaml");
    site.cluster().kubectl().run("apply", solver);

    try {
      assertThat(verify("openfoam", folder)).contains("The same", "openfoam is verified.");
    } finally {
      site.cluster().kubectl().run("delete", solver);
    }
  }

  private String verify(String solver, Path input) {
    LocalJobUser user = LocalJobUser.current();
    user.own(folder);
    String findings =
        new KubectlPluginRunner(site.cluster().kubectl())
            .run(
                "verify-solver",
                solver,
                "--input=" + input,
                "--namespace=" + ExampleSite.NAMESPACE,
                "--ranks=1",
                "--user=" + user.user(),
                "--group=" + user.group(),
                "--every=3s",
                "--timeout=15");
    System.out.println(findings);
    return findings;
  }
}
