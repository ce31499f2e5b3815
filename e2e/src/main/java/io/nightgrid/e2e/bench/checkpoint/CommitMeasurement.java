package io.nightgrid.e2e.bench.checkpoint;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ProcStatusReader;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.signing.GangCredentialFactory;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/**
 * One commit by a real launcher, of a job that leaves one large file and ends.
 *
 * @param seconds from the job's end to the manifest
 * @param peakMiB the most that the launcher had resident, publishing the results included
 */
record CommitMeasurement(double seconds, double peakMiB) {
  private static final String SCRIPT = "ln \"$0\" dump && date +%s%3N >ended";

  /**
   * Runs the job.
   *
   * @param reader gives the text of a file in the job's folder
   */
  static CommitMeasurement measure(
      Path data,
      Path scratch,
      JobOrder.Storage storage,
      Map<String, String> variables,
      UnaryOperator<String> reader)
      throws IOException, InterruptedException {
    Path log = UncheckedFiles.publicFolder(scratch).resolve("log");
    var launcher = new ProcessBuilder(CheckoutPaths.command("nightgrid-launcher").toString());
    launcher.environment().putAll(variables);
    launcher.environment().put(PodContract.ORDER_VARIABLE, order(data, storage).text());
    launcher.environment().put(PodContract.SCRATCH_VARIABLE, scratch.toString());
    launcher.environment().put(PodContract.OUTCOME_VARIABLE, scratch.resolve("outcome").toString());
    Process process = launcher.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    double peakMiB = 0;
    while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
      peakMiB = Math.max(peakMiB, ProcStatusReader.mebibytes(process.pid(), "VmHWM").orElse(0.0));
    }
    if (process.exitValue() != 0) {
      throw new IllegalStateException("The launcher failed:\n" + UncheckedFiles.read(log));
    }

    var manifest =
        new ObjectMapper().readTree(reader.apply(".nightgrid/uid/manifests/000002.json"));
    Instant committed = Instant.parse(manifest.required("committedAt").asText());
    long ended = Long.parseLong(reader.apply("results/bench/ended").strip());
    return new CommitMeasurement((committed.toEpochMilli() - ended) / 1e3, peakMiB);
  }

  private static SignedRunOrder order(Path data, JobOrder.Storage storage) {
    PrivateKey key = OrderSigningKeys.generate().getPrivate();
    List<String> args = List.of("-c", SCRIPT, data.toString());
    return SignedRunOrder.sign(
        new RunOrder(
            RunOrder.VERSION,
            new RunOrder.Target("ws-1", null, "bench", "bench", 0),
            new JobOrder(
                "bench",
                "uid",
                1,
                0,
                0,
                storage,
                "",
                args,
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
            new SolverOrder(
                "shell", "Command", "/bin/sh", null, Map.of(), List.of(), List.of(), null, null),
            new GangOrder(
                List.of(new GangOrder.Member("ws-1", "127.0.0.1", 1)),
                "bench",
                ProcessSandbox.freePort(),
                GangCredentialFactory.derive(key, "uid", 1),
                Duration.ofMinutes(1),
                null),
            new CheckpointOrder(Duration.ofMinutes(20), Duration.ofMinutes(2), null),
            Instant.now(),
            null),
        key);
  }
}
