package io.nightgrid.launcher.dialect.lammps;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LammpsOutputParserTest {
  private final LammpsOutputParser lammps =
      new LammpsOutputParser("in.impact", step -> OptionalDouble.of(step / 10.0));

  @Test
  void exitZeroFromMpirunIsNoFinishWhileARankIsUnaccountedFor() {
    assertThat(judge(0, 0, 0).kind()).isEqualTo(Kind.INTERRUPTED);
    assertThat(judge(0, 0, 0, 0).kind()).isEqualTo(Kind.FINISHED);
  }

  @Test
  void firstErrorIsReportedWithItsCommand() {
    lammps.onOutputLine("ERROR on proc 2: Bond atoms missing (src/ntopo.cpp:59)");
    lammps.onOutputLine("Last command: run 100");
    lammps.onOutputLine("ERROR on proc 1: Something that followed");

    assertThat(judge(1).kind()).isEqualTo(Kind.FAILED);
    assertThat(judge(1).message())
        .endsWith("Bond atoms missing (src/ntopo.cpp:59)\nLast command: run 100");
  }

  @Test
  void rankKilledFromOutsideInterruptsThoughAnotherThenCrashes() {
    assertThat(judge(137, 139, 137).kind()).isEqualTo(Kind.INTERRUPTED);
  }

  @Test
  void crashIsBlamedOnTheRankThatCrashedAndNotOnThoseTornDown() {
    AttemptVerdict verdict = judge(139, 143, 139);

    assertThat(verdict.kind()).isEqualTo(Kind.FAILED);
    assertThat(verdict.exitCode()).isEqualTo(139);
    assertThat(verdict.message()).contains("rank 1 on ws-1");
  }

  @Test
  void progressIsTheLastPercentagePrinted() {
    lammps.onOutputLine("Progress: 5%");
    lammps.onOutputLine("Progress: 12.5%");
    lammps.onOutputLine("print 'Progress: 99%'");

    assertThat(lammps.percentDone()).hasValue(12.5);
  }

  @Test
  void progressOfAnInputThatPrintsNoneFollowsItsSteps() {
    lammps.onOutputLine("Step Temp E_pair");
    lammps.onOutputLine("     250    1.6275257   -4.7224992");
    lammps.onOutputLine("  4000 atoms");

    assertThat(lammps.percentDone()).hasValue(25);
  }

  @Test
  void errorNamesTheCommandOfTheUserAndNotTheOneAroundIt() {
    lammps.onOutputLine("ERROR on proc 0: Substitution for illegal variable n (src/input.cpp:577)");
    lammps.onOutputLine("Last command: begin 1 $(step) run ${n} ");

    assertThat(judge(1).message()).endsWith("\nLast command: run ${n}");
  }

  /** Judges a run of three ranks, of which the first few have these statuses. */
  private AttemptVerdict judge(int mpirun, int... statuses) {
    List<SolverExit.Rank> ranks =
        IntStream.range(0, statuses.length)
            .mapToObj(
                rank -> new SolverExit.Rank(rank, "ws-" + rank, statuses[rank], Duration.ZERO))
            .toList();
    return lammps.classifyExit(new SolverExit(mpirun, 3, ranks, "", List.of()));
  }
}
