package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.report.CheckpointReport;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A LAMMPS job that is stopped, killed and finished, beside a plain run of the same folder. */
final class InterruptedLammps implements AutoCloseable {
  static final Path INPUTS = TestJob.CHECKOUT.resolve("mpi-launcher/src/test/resources/lammps");

  final TestJob job;
  final Path plain;

  /** The steps from which the second and the third attempt resumed. */
  List<Long> resumedAt = List.of();

  private final Path base;
  private final Map<String, String> env = new HashMap<>();

  InterruptedLammps(Path base, Path sources, String input) throws Exception {
    this.base = base;
    job = new TestJob(base);
    job.input = input;
    plain = base.resolve("plain/job");
    copy(sources, job.folder);
    copy(sources, plain);
    run(base, "gcc", "-shared", "-fPIC", "-o", "paced.so", INPUTS.resolve("paced.c").toString());
    String script =
        """
        #!/bin/sh
        [ -z "$DROP" ] || sed -i "/^$DROP/d" .nightgrid/resume
        LD_PRELOAD='%s' exec lmp "$@"
        """
            .formatted(TestJob.open(base.resolve("paced.so")));
    Path solver = TestJob.open(Files.writeString(base.resolve("lmp"), script));
    job.solver = TestJob.solver("Lammps", solver.toString(), TestJob.OPEN_MPI);
  }

  /** Puts a file into the folder "common", beside the job's folder. */
  void addCommon(Path file) throws IOException {
    for (Path folder : List.of(job.folder, plain)) {
      Path common = TestJob.open(folder.resolveSibling("common"));
      TestJob.open(Files.copy(file, common.resolve(file.getFileName().toString())));
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from, 1, FileVisitOption.FOLLOW_LINKS)) {
      TestJob.open(to);
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        // The logs that come with Debian's examples are not read, and some are large.
        if (!file.getFileName().toString().startsWith("log.")) {
          TestJob.open(Files.copy(file, to.resolve(file.getFileName().toString())));
        }
      }
    }
  }

  /** Runs the input with no Nightgrid, and returns the names of the files that it wrote. */
  List<String> runPlain(int ranks) throws Exception {
    Map<String, Long> before = modificationTimes();
    String mpirun =
        "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1"
            + " --mca btl self,vader --mca mpi_yield_when_idle 1 -np %d lmp -screen none -in %s";
    run(plain, mpirun.formatted(ranks, job.input).split(" "));
    return modificationTimes().entrySet().stream()
        .filter(file -> !file.getValue().equals(before.get(file.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }

  private Map<String, Long> modificationTimes() {
    var times = new HashMap<String, Long>();
    Arrays.stream(plain.toFile().listFiles())
        .forEach(file -> times.put(file.getName(), file.lastModified()));
    return times;
  }

  private void run(Path folder, String... command) throws Exception {
    Path output = base.resolve("output");
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("TMPDIR", base.toString());
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(process.waitFor(LauncherProcess.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
    } finally {
      process.destroy();
    }
  }

  /** Makes every resume leave out the settings that begin with these words. */
  void dropFromReplay(String setting) {
    env.put("DROP", setting);
  }

  /**
   * Stops the first attempt, kills the second after a checkpoint, and lets the third finish.
   *
   * @param looks how often LAMMPS looks for a request before each of the two checkpoints
   * @param ranks on each host
   */
  void runInterrupted(long looks, int... ranks) throws Exception {
    LauncherProcess first = startUntilMarked(Map.of("PACED_LOOKS", "" + looks), ranks).get(0);
    first.terminate();
    CheckpointReport atStop = first.awaitEnd(STOPPED).latest();

    job.checkpoint = new CheckpointOrder(Duration.ofMillis(200), Duration.ofMinutes(2), null);
    List<LauncherProcess> second =
        startUntilMarked(Map.of("PACED_LOOKS", "" + looks, "PACED_HANG", "1"), ranks);
    assertThat(second.get(0).awaitProgress(now -> true).restored()).isEqualTo(atStop);
    second.forEach(LauncherProcess::kill);

    job.checkpoint = new CheckpointOrder(Duration.ofDays(1), Duration.ofMinutes(2), null);
    job.env = env;
    CheckpointReport atKill = job.start(ranks).get(0).awaitEnd(FINISHED).restored();
    assertThat(atKill.attempt()).isEqualTo(2);
    resumedAt = List.of(stepOf(atStop), stepOf(atKill));
  }

  private List<LauncherProcess> startUntilMarked(Map<String, String> pace, int... ranks)
      throws IOException {
    Path mark = base.resolve("mark");
    Files.deleteIfExists(mark);
    job.env = new HashMap<>(env);
    job.env.putAll(pace);
    job.env.put("PACED_MARK", mark.toString());
    List<LauncherProcess> gang = job.start(ranks);
    await()
        .atMost(LauncherProcess.PATIENCE)
        .failFast(() -> assertThat(gang.get(0).isAlive()).as(gang.get(0)::log).isTrue())
        .until(() -> Files.exists(mark));
    return gang;
  }

  private static long stepOf(CheckpointReport checkpoint) {
    return Long.parseLong(checkpoint.position().replace("step ", ""));
  }

  @Override
  public void close() {
    job.close();
  }
}
