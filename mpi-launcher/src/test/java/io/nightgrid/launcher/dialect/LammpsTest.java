package io.nightgrid.launcher.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.report.Outcome.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LammpsTest {
  private final Lammps lammps =
      new Lammps(new InputPath(Path.of(""), "in.impact"), List.of(), Path.of("unused"));

  @Test
  void exitZeroFromMpirunIsNoFinishWhileARankIsUnaccountedFor() {
    assertThat(judge(0, 0, 0).kind()).isEqualTo(Kind.INTERRUPTED);
    assertThat(judge(0, 0, 0, 0).kind()).isEqualTo(Kind.FINISHED);
  }

  @Test
  void firstErrorIsReportedWithItsCommand() {
    lammps.observe("ERROR on proc 2: Bond atoms missing (src/ntopo.cpp:59)");
    lammps.observe("Last command: run 100");
    lammps.observe("ERROR on proc 1: Something that followed");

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
    Verdict verdict = judge(139, 143, 139);

    assertThat(verdict.kind()).isEqualTo(Kind.FAILED);
    assertThat(verdict.exitCode()).isEqualTo(139);
    assertThat(verdict.message()).contains("rank 1 on ws-1");
  }

  @Test
  void progressIsTheLastPercentagePrinted() {
    lammps.observe("Progress: 5%");
    lammps.observe("Progress: 12.5%");
    lammps.observe("print 'Progress: 99%'");

    assertThat(lammps.percentDone()).hasValue(12.5);
  }

  /** Judges a run of three ranks, of which the first few have these statuses. */
  private Verdict judge(int mpirun, int... statuses) {
    List<Exit.Rank> ranks =
        IntStream.range(0, statuses.length)
            .mapToObj(rank -> new Exit.Rank(rank, "ws-" + rank, statuses[rank]))
            .toList();
    return lammps.judge(new Exit(mpirun, 3, ranks, ""));
  }
}
