package io.nightgrid.e2e.bench.checkpoint;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.OperatingSystemMXBean;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcStatusReader;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.LsDynaOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.signing.GangCredentialFactory;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A job that real launchers run, with the stand-in for LS-DYNA. Each attempt adds to an output, and
 * is stopped, so that it commits and publishes a checkpoint.
 */
final class CheckpointingBenchmarkJob {
  private static final PrivateKey KEY = OrderSigningKeys.generate().getPrivate();
  private static final String SOLVER =
      """
      #!/bin/sh
      cat "$GAIN" >>trace && exec "${0%/*}/stand-in" "$@"
      """;

  static final String INPUT = "main.k";
  static final String DECK = "*KEYWORD\n*CONTROL_TERMINATION\n1000.0\n*END\n";

  private final Path scratch;
  private final Path solver;
  private final JobOrder.Storage storage;
  private final Map<String, String> variables;
  private int attempt;

  /** The job's folder must hold its {@link #INPUT}. {@code variables} are the launcher's. */
  CheckpointingBenchmarkJob(Path folder, JobOrder.Storage storage, Map<String, String> variables) {
    this.scratch = folder.resolve("scratch");
    this.solver =
        UncheckedFiles.setPermissions(
            UncheckedFiles.write(folder.resolve("solver"), SOLVER), "rwx------");
    this.storage = storage;
    this.variables = variables;
    String source = CheckoutPaths.file("mpi-launcher/src/test/c/standin.c").toString();
    ForegroundProcess.run("mpicc", "-o", folder.resolve("stand-in").toString(), source).orFail();
  }

  /** Runs one attempt, whose dump and whose output's gain are copies of these files. */
  Measurement checkpoint(Path dump, Path gain) throws Exception {
    attempt++;
    Path log = UncheckedFiles.publicFolder(scratch).resolve("log");
    Path outcome = scratch.resolve("outcome");
    var launcher = new ProcessBuilder(CheckoutPaths.command("nightgrid-launcher").toString());
    launcher.environment().putAll(variables);
    launcher.environment().put(PodContract.ORDER_VARIABLE, order(dump, gain).text());
    launcher.environment().put(PodContract.SCRATCH_VARIABLE, scratch.toString());
    launcher.environment().put(PodContract.OUTCOME_VARIABLE, outcome.toString());
    Process process = launcher.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    while (process.isAlive() && !UncheckedFiles.read(log).contains("option:")) {
      Thread.sleep(100);
    }
    // What the restore has left unwritten would compete with the checkpoint.
    ForegroundProcess.run("sync", "--file-system", scratch.toString()).orFail();
    touchFreeMemory();
    process.destroy();
    double peakMiB = 0;
    while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
      peakMiB = Math.max(peakMiB, ProcStatusReader.mebibytes(process.pid(), "VmHWM").orElse(0.0));
    }
    CheckpointReport saved = AttemptOutcome.parse(UncheckedFiles.read(outcome)).latest();
    if (process.exitValue() != 0 || saved == null || saved.attempt() != attempt) {
      throw new IllegalStateException("The launcher saved nothing:\n" + UncheckedFiles.read(log));
    }
    Instant began = saved.committedAt().minus(saved.took());
    Duration took = Duration.between(began, Files.getLastModifiedTime(outcome).toInstant());
    UncheckedFiles.remove(scratch);
    return new Measurement(took.toMillis() / 1e3, peakMiB);
  }

  /**
   * A virtual machine may hand memory that has been free for seconds back to its host, and then
   * takes ten times as long to fill it. That would fall on whichever copy came next.
   */
  static void touchFreeMemory() {
    long free =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getFreeMemorySize();
    long bytes = Math.min(8L << 30, free / 2);
    ForegroundProcess.run(
            "dd", "if=/dev/zero", "of=/dev/null", "bs=" + bytes, "count=1", "iflag=fullblock")
        .orFail();
  }

  private SolverOrder solver(Path dump, Path gain) {
    var json = new ObjectMapper();
    ObjectNode settings = json.valueToTree(LsDynaOrder.DEFAULTS);
    settings.put("firstCheckpointAfter", "1h").put("settleTime", "0s").put("licenseRelease", "");
    var env =
        Map.of(
            "STANDIN_BALLAST", dump.toString(),
            "STANDIN_CYCLE_MS", "100",
            "GAIN", gain.toString(),
            "OMPI_ALLOW_RUN_AS_ROOT", "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    return new SolverOrder(
        "stand-in",
        "LsDyna",
        solver.toString(),
        new SolverOrder.Mpi("OpenMpi", null),
        env,
        List.of(),
        List.of(),
        json.convertValue(settings, LsDynaOrder.class),
        null);
  }

  private SignedRunOrder order(Path dump, Path gain) {
    return SignedRunOrder.sign(
        new RunOrder(
            RunOrder.VERSION,
            new RunOrder.Target("ws-1", null, "bench", "bench", 0),
            new JobOrder(
                "bench",
                "uid",
                attempt,
                0,
                0,
                storage,
                INPUT,
                List.of(),
                Map.of(),
                0,
                null,
                List.of(),
                0,
                null,
                List.of(),
                Map.of(),
                JobOrder.Checkpointing.AUTO,
                JobOrder.Submission.UNKNOWN),
            solver(dump, gain),
            new GangOrder(
                List.of(new GangOrder.Member("ws-1", "127.0.0.1", 1)),
                "bench",
                ProcessSandbox.freePort(),
                GangCredentialFactory.derive(KEY, "uid", attempt),
                Duration.ofMinutes(1),
                null),
            new CheckpointOrder(Duration.ofMinutes(20), Duration.ofMinutes(10), null),
            Instant.now(),
            null),
        KEY);
  }

  /**
   * One checkpoint.
   *
   * @param seconds from the first byte that is copied until the results are published
   * @param peakMiB the most that the launcher had resident
   */
  record Measurement(double seconds, double peakMiB) {}
}
