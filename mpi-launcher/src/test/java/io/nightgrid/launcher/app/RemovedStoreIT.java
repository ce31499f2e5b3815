package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.INTERRUPTED;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real launchers whose store is removed under them, or only seems to be. */
class RemovedStoreIT {
  private static final String GATED =
      """
      echo "$1 waits"; until [ -e "$GATES/$1" ]; do sleep 0.1; done
      echo "attempt $NIGHTGRID_ATTEMPT" >"$1.txt"
      """;

  @TempDir Path base;
  @AutoClose private TestJob job;

  @BeforeEach
  void makeJob() throws IOException {
    job = new TestJob(base);
    job.solver = TestJob.solver("Command", "/bin/sh", null);
    job.input = "job.sh";
    job.args = List.of("solver");
    job.env = Map.of("GATES", base.toString());
    job.write("job.sh", GATED);
  }

  @Test
  void jobOutlastsARemovalDuringItsSolverAndAnotherDuringItsPostRun() throws Exception {
    job.postRun = List.of("sh", "job.sh", "post");
    LauncherProcess leader = awaitOutput(job.start(1, 1).get(0), "solver waits");

    removeStoreAndResults();
    open("solver");
    awaitOutput(leader, "post waits");
    removeStoreAndResults();
    open("post");

    leader.awaitEnd(FINISHED);
    assertThat(job.result("solver.txt")).hasContent("attempt 1");
    assertThat(job.result("post.txt")).hasContent("attempt 1");
    assertThat(Files.getPosixFilePermissions(job.folder.resolve(".nightgrid/" + job.uid)))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(job.start(1).get(0).awaitEnd(FINISHED).message()).contains("in attempt 1");
  }

  @Test
  void folderUnderAMissingMountGetsNoStoreThoughItHoldsTheInput() throws Exception {
    LauncherProcess leader = awaitOutput(job.start(1).get(0), "solver waits");
    Path share = Files.move(job.folder, base.resolve("share"));
    TestJob.open(job.folder);
    job.write("job.sh", GATED);

    open("solver");
    leader.awaitProgress(now -> now.problem() != null && now.problem().contains("Mount the same"));

    assertThat(job.folder.toFile().list()).containsOnly("job.sh");
    Files.delete(job.folder.resolve("job.sh"));
    Files.move(share, job.folder, REPLACE_EXISTING);
    leader.awaitEnd(FINISHED);
    assertThat(job.result("solver.txt")).hasContent("attempt 1");
  }

  @Test
  void attemptThatWakesAfterItsSuccessorHasRebuiltTheStoreCommitsNothing() throws Exception {
    LauncherProcess cutOff = awaitOutput(job.start(1).get(0), "solver waits");
    cutOff.signal("STOP");
    LauncherProcess successor = awaitOutput(job.start(1).get(0), "solver waits");
    removeStoreAndResults();
    open("solver");
    successor.awaitEnd(FINISHED);

    cutOff.signal("CONT");

    assertThat(cutOff.awaitEnd(INTERRUPTED).message()).contains("taken the job over");
    assertThat(job.result("solver.txt")).hasContent("attempt 2");
  }

  @Test
  void storeThatIsMadeUnderAStrictUmaskIsPrivateAndLeavesRoomForAColleagues() throws Exception {
    assumeTrue(new UnixSystem().getUid() == 0, "acting as two users needs root");
    Files.setAttribute(job.folder, "unix:gid", 65_534);
    Files.setAttribute(job.folder, "unix:mode", 02770);
    job.prefix = host -> List.of("sh", "-c", "umask 077; exec \"$@\"", "sh");
    open("solver");

    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(colleagueCan("mkdir", ".nightgrid/colleagues-job")).isTrue();
    assertThat(colleagueCan("ls", ".nightgrid/" + job.uid)).isFalse();
  }

  private boolean colleagueCan(String program, String path) throws Exception {
    var colleague =
        new ProcessBuilder(
            "setpriv", "--reuid=4711", "--regid=4711", "--groups=65534", program, path);
    return colleague.directory(job.folder.toFile()).start().waitFor() == 0;
  }

  /** A move takes each away at one stroke, while a launcher writes its log there. */
  private void removeStoreAndResults() throws IOException {
    for (String name : List.of(".nightgrid", "results")) {
      if (Files.exists(job.folder.resolve(name))) {
        Files.move(job.folder.resolve(name), base.resolve("removed-" + UUID.randomUUID()));
      }
    }
  }

  private void open(String gate) throws IOException {
    Files.createFile(base.resolve(gate));
  }

  private static LauncherProcess awaitOutput(LauncherProcess leader, String text) {
    await().atMost(LauncherProcess.PATIENCE).until(leader::log, log -> log.contains(text));
    return leader;
  }
}
