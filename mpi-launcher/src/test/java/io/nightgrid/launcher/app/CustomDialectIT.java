package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.CustomDialectOrder;
import io.nightgrid.protocol.order.CustomDialectOrder.Checkpoint;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Custom dialect, with shell scripts as its solvers. */
class CustomDialectIT {
  private static final String PROGRESS =
      "awk '{ n = $1 } END { print n / 1000 }' $NIGHTGRID_OUTPUT";

  @TempDir Path base;
  private TestJob job;

  @BeforeEach
  void checkpointOften() throws IOException {
    job = new TestJob(base);
    job.input = "my {ranks} model.sh";
    job.checkpoint = new CheckpointOrder(Duration.ofSeconds(1), Duration.ofMinutes(2), null);
  }

  @AfterEach
  void killWhatIsLeft() {
    job.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void solverThatExitsOnRequestMovesBetweenHostsWithEachRanksFiles(boolean bySignal)
      throws Exception {
    job.write(
        job.input,
        """
        cd "part$NIGHTGRID_RANK"
        trap 'leave=1' TERM
        n=$(cat seed); [ "$2" != resume ] || n=$(cat state)
        until [ "$NIGHTGRID_ATTEMPT" = 3 ]; do
          n=$((n + 1)); echo $n >>rows; sleep 0.05
          [ -z "$leave" ] && [ ! -e ../STOP ] || { echo $n >state; exit 7; }
        done
        echo "$1" >done
        """);
    var checkpoint =
        new Checkpoint(
            "part\\d+/state",
            bySignal ? "TERM" : null,
            bySignal ? null : "STOP",
            List.of(7),
            "echo '# resumed' >>\"$NIGHTGRID_INPUT\"",
            List.of("resume"));
    declare(
        TestJob.OPEN_MPI,
        "for r in 0 1; do mkdir part$r; echo ${r}000000 >part$r/seed; done; echo x >>prepared",
        "cat part0/done part1/done >joined; rm part*/seed",
        "test -e part0/done",
        checkpoint);

    interruptTwiceAndFinish(new int[] {1, 1}, new int[] {2}, new int[] {1, 1});

    assertThat(job.result("prepared")).hasContent("x");
    assertThat(job.result("joined")).hasContent("my {ranks} model/2\nmy {ranks} model/2");
    assertCountsFrom(1, job.result("part0/rows"));
    assertCountsFrom(1_000_001, job.result("part1/rows"));
    assertThat(List.of("part0/seed", "part1/seed", "STOP", job.input))
        .allSatisfy(name -> assertThat(job.result(name)).doesNotExist());
  }

  @Test
  void ownWritesAreTheCheckpointsAndNeitherAHalfWrittenNorAStaleOneIsResumedFrom()
      throws Exception {
    Files.createDirectory(job.folder.resolve("999999"));
    job.write("999999/a", "left by an earlier run");
    job.write(
        job.input,
        """
        n=${2:-0}
        if [ $n != 0 ]; then
          [ "$(ls | grep '^[0-9]' | sort -n | tail -n 1)" = $n ] && [ -s $n/b ] || exit 9
        fi
        until [ "$NIGHTGRID_ATTEMPT" = 3 ]; do
          n=$((n + 1)); mkdir $n; echo $n >$n/a; sleep 0.3; echo $n >$n/b; echo $n
        done
        echo $n >last
        """);
    declare(
        null,
        null,
        null,
        null,
        new Checkpoint("(\\d+)/.*", null, null, List.of(0), null, List.of("{position}")));

    interruptTwiceAndFinish(new int[] {1}, new int[] {1}, new int[] {1});

    int last = Integer.parseInt(Files.readString(job.result("last")).strip());
    assertThat(last).isGreaterThan(1);
    for (int step = 1; step <= last; step++) {
      assertThat(job.result(step + "/b")).hasContent(Integer.toString(step));
    }
    assertThat(job.result(last + 1 + "/a")).doesNotExist();
  }

  @Test
  void solverThatReturnsZeroBeforeItsEndHasFailed() throws Exception {
    job.write(job.input, "echo half >rows\n");
    declare(null, null, null, "echo 'There is no file named done.'; test -e done", null);

    AttemptOutcome outcome = job.start(1).get(0).awaitEnd(FAILED);

    assertThat(outcome.message()).contains("without having reached its end", "no file named done");
    assertThat(job.result("rows")).hasContent("half");
  }

  @Test
  void stepsThatFailSayWhyAndAreRepeatedWithoutTheSolver() throws Exception {
    job.write(job.input, "echo ran >>\"$NIGHTGRID_JOB_DIR/runs\"; echo 1 >out\n");
    String onlyIn = "echo 'Not yet.'; [ $NIGHTGRID_ATTEMPT -ge %d ]; echo 2 >>out";
    declare(null, onlyIn.formatted(2), onlyIn.formatted(3), null, null);

    assertThat(job.start(1).get(0).awaitEnd(FAILED).message()).contains("before", "Not yet.");
    assertThat(job.start(1).get(0).awaitEnd(FAILED).message()).contains("after", "Not yet.");
    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(job.folder.resolve("runs")).hasContent("ran");
    assertThat(job.result("out")).hasContent("1\n2");
  }

  private void declare(
      SolverOrder.Mpi mpi, String before, String after, String finished, Checkpoint checkpoint) {
    var custom =
        new CustomDialectOrder(
            List.of("{input}", "{stem}/{ranks}"),
            before,
            after,
            finished,
            PROGRESS,
            "part(\\d+)/.*",
            List.of(),
            checkpoint);
    job.solver =
        new SolverOrder(
            "test", "Custom", "/bin/sh", mpi, Map.of(), List.of(), List.of(), null, custom);
  }

  private void interruptTwiceAndFinish(int[] stopped, int[] killed, int[] finished)
      throws Exception {
    LauncherProcess first = job.start(stopped).get(0);
    first.awaitProgress(now -> now.latest() != null && !now.latest().position().contains("start"));
    first.terminate();
    AttemptOutcome stop = first.awaitEnd(STOPPED);
    assertThat(stop.message()).startsWith("Stopped on request. The next attempt resumes");
    List<LauncherProcess> second = job.start(killed);
    second.get(0).awaitProgress(now -> now.latest() != null && now.latest().attempt() == 2);
    second.forEach(LauncherProcess::kill);

    assertThat(job.start(finished).get(0).awaitEnd(FINISHED).restored().attempt()).isEqualTo(2);
  }

  private static void assertCountsFrom(int first, Path rows) throws IOException {
    List<Integer> numbers = Files.readAllLines(rows).stream().map(Integer::valueOf).toList();
    assertThat(numbers).isSorted().doesNotHaveDuplicates().startsWith(first);
    assertThat(numbers).endsWith(first + numbers.size() - 1);
  }
}
