package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("solvers")
@ExtendWith(SharedSiteExtension.class)
class GromacsIT {
  /** The coordinates bear the name of the run's last file, as those of an earlier run would. */
  private static final String WATER_BOX =
      """
      printf '#include "oplsaa.ff/%s.itp"\\n' forcefield spc >topol.top
      printf '[ system ]\\nwater\\n[ molecules ]\\n' >>topol.top
      printf '%s\\n' integrator=md dt=0.002 nsteps=6000 nstxout=1000 nstxout-compressed=100 \\
        nstenergy=100 nstlog=100 coulombtype=PME rcoulomb=0.9 rvdw=0.9 tcoupl=v-rescale \\
        tc-grps=System tau-t=0.1 ref-t=300 ld-seed=7 >md.mdp
      gmx -quiet solvate -cs spc216 -box 3 -p topol.top -o md.gro
      gmx -quiet grompp -c md.gro -f md.mdp -o md.tpr
      """;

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
    assertThat(loggedSteps(plain)).hasSize(61);
    assertThat(loggedSteps(results)).containsSubsequence(loggedSteps(plain));
    run.record("resumed");
  }

  /** The log also holds timings, and a further entry wherever mdrun stopped or resumed. */
  private static List<String> loggedSteps(Path folder) throws IOException {
    List<String> lines = Files.readAllLines(folder.resolve("md.log"));
    return IntStream.range(1, lines.size())
        .filter(index -> lines.get(index - 1).matches(" +Step +Time"))
        .mapToObj(lines::get)
        .toList();
  }
}
