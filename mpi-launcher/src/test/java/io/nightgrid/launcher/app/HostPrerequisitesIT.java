package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.INTERRUPTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.HostFault;
import io.nightgrid.protocol.report.HostFault.Missing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts that lack what a job needs are named in the outcome, and never fail the job. */
class HostPrerequisitesIT {
  @TempDir Path base;
  @AutoClose private TestJob job;

  @BeforeEach
  void makeJob() throws Exception {
    job = new TestJob(base);
    job.solver = TestJob.solver("Command", "/bin/sh", null);
    job.input = "job.sh";
  }

  @Test
  void whatTheLeaderLacksIsNamedWithTheFieldToCorrect() throws Exception {
    job.write("job.bash", "");
    assertThat(job.start(1).get(0).awaitEnd(FAILED).message()).contains("job.sh", "spec.input");

    job.write("job.sh", "");
    job.solver = TestJob.solver("Command", "/opt/none", null);
    assertLacks(job.start(1), new HostFault(Missing.SOLVER, List.of(0), null), "spec.executable");

    job.solver = TestJob.solver("Command", "/bin/sh", new SolverOrder.Mpi("Hydra", "/opt/none"));
    assertLacks(job.start(1), new HostFault(Missing.MPI, List.of(0), null), "spec.mpi.home");

    Path closed = Files.createDirectory(base.resolve("closed"));
    Files.setPosixFilePermissions(closed, Set.of());
    for (Path denied : List.of(closed.resolve("solver"), Files.createFile(base.resolve("plain")))) {
      job.solver = TestJob.solver("Command", denied.toString(), null);
      assertLacks(job.start(1), new HostFault(Missing.JOB_FILE, List.of(0), null), "access to");
    }
  }

  @Test
  void followerThatLacksTheMountOrALibraryIsNamedAndTheJobRunsElsewhere() throws Exception {
    Path proj = TestJob.open(base.resolve("proj"));
    Path lib = TestJob.open(base.resolve("lib"));
    job.folder = TestJob.open(proj.resolve("door"));
    job.write("job.sh", "");
    String build =
        """
        cd "$0"; echo 'int main(void) { return 0; }' >main.c
        gcc -shared -o lib/libsteel.so main.c
        gcc -o solver main.c -Wl,--no-as-needed,-rpath,"$0/lib" -Llib -lsteel; chmod -R a+rX .
        """;
    TestPrograms.run(List.of("sh", "-ec", build, base.toString()));
    job.solver = TestJob.solver("Command", base.resolve("solver").toString(), null);

    onHostOne("mount -t tmpfs none \"$0\"", proj);
    var unmounted = new HostFault(Missing.FOLDER, List.of(1), proj.toString());
    assertLacks(job.start(1, 1), unmounted, "On ws-1: The job's folder");

    onHostOne("mount -t tmpfs none \"$0\"", lib);
    assertLacks(job.start(1, 1), new HostFault(Missing.SOLVER, List.of(1), null), "libsteel.so");

    job.start(1).get(0).awaitEnd(FINISHED);
  }

  /** Whoever opens a pipe waits for a writer, as if for a server that has gone. */
  @Test
  void followerWhoseFileServerHangsDoesNotKeepTheGangBeforeOrAfterTheStart() throws Exception {
    job.write("job.sh", "echo running; sleep 3600");
    job.checkpoint = new CheckpointOrder(Duration.ofHours(1), Duration.ofSeconds(4), null);
    Path record = job.folder.resolve(".nightgrid").resolve(job.uid).resolve("job.json");
    String hang = "mkfifo -m 666 \"$PWD/pipe\"; mount --bind \"$PWD/pipe\" \"$0\"";
    onHostOne("(until [ -e ../../hang ]; do sleep 0.1; done; " + hang + ") & :", record);
    LauncherProcess leader = job.start(1, 1).get(0);
    await().atMost(LauncherProcess.PATIENCE).until(() -> leader.log().contains("\nrunning"));

    Files.createFile(base.resolve("hang"));

    AttemptOutcome outcome = leader.awaitEnd(INTERRUPTED);
    assertThat(outcome.message()).contains("has stopped answering ws-1");
    assertThat(outcome.hostFaults()).isEmpty();

    onHostOne(hang, record);
    job.formWithin = Duration.ofSeconds(20);
    assertLacks(job.start(1, 1), new HostFault(Missing.FILE_SERVER, List.of(1), null), "no answer");
  }

  private void onHostOne(String mount, Path path) {
    assumeTrue(new UnixSystem().getUid() == 0, "Only root can give a host its own mounts.");
    var words = List.of("unshare", "--mount", "sh", "-ec", mount + "; exec \"$@\"", "" + path);
    job.prefix = host -> host == 1 ? words : List.of();
  }

  private static void assertLacks(List<LauncherProcess> gang, HostFault fault, String words)
      throws Exception {
    for (LauncherProcess launcher : gang) {
      AttemptOutcome outcome = launcher.awaitEnd(INTERRUPTED);
      assertThat(outcome.hostFaults()).containsExactly(fault);
      assertThat(outcome.message()).contains(words);
    }
  }
}
