package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.GromacsWaterBox;
import io.nightgrid.e2e.fixtures.OutputComparison;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("solvers")
@ExtendWith(SharedSiteExtension.class)
class GromacsIT {
  /** The coordinates bear the name of the run's last file, as those of an earlier run would. */
  private static final String WATER_BOX = new GromacsWaterBox("3", 6000, "PME").script("md.gro");

  @Test
  void waterBoxThatIsStoppedAndKilledLeavesTheBytesOfAPlainRun(ExampleSite site)
      throws IOException {
    var run = new ShippedSolverRun(site, "gromacs-water", "gromacs", WATER_BOX);

    Path results = run.runInterrupted("md.tpr", 2, 1, "-reprod");
    Path plain = run.runPlainly("mpirun -np 2 gmx_mpi mdrun -deffnm md -reprod");

    assertThat(ShippedSolverRun.filesIn(results)).containsAll(run.plainOutputs());
    for (String file : List.of("md.gro", "md.trr", "md.xtc", "md.edr")) {
      assertThat(results.resolve(file))
          .isNotEmptyFile()
          .hasSameBinaryContentAs(plain.resolve(file));
    }
    assertThat(OutputComparison.gromacsSteps(results.resolve("md.log")))
        .hasSize(61)
        .isEqualTo(OutputComparison.gromacsSteps(plain.resolve("md.log")));
    run.record("resumed");
  }
}
