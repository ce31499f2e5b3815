package io.nightgrid.e2e.bench.checkpoint;

import static io.nightgrid.e2e.bench.BenchmarkResults.median;

import io.nightgrid.e2e.bench.BenchmarkResults;
import io.nightgrid.e2e.bench.checkpoint.CheckpointingBenchmarkJob.Measurement;
import io.nightgrid.e2e.fixtures.LocalS3Server;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** What a checkpoint costs beside a plain copy of its new bytes, publishing included. */
public final class CheckpointCommitBenchmark {
  private static final int DUMP_MIB = 960;
  private static final int PAIRS = 9;

  /** A dump of 5 GB stands so to the 1 GB that outputs gain in three checkpoints. */
  private static final int GAINS_PER_DUMP = 15;

  private final ProcessSandbox sandbox;
  private final Path dump;
  private final Path gain;

  private CheckpointCommitBenchmark(ProcessSandbox sandbox, int dumpMiB) throws IOException {
    this.sandbox = sandbox;
    this.dump = randomFile(sandbox.folder().resolve("dump"), dumpMiB);
    this.gain = randomFile(sandbox.folder().resolve("gain"), dumpMiB / GAINS_PER_DUMP);
  }

  /** Takes the dump's size in MiB and the number of pairs, for a trial that is quicker. */
  public static void main(String[] args) throws Exception {
    Locale.setDefault(Locale.ROOT);
    int dumpMiB = args.length == 2 ? Integer.parseInt(args[0]) : DUMP_MIB;
    int pairs = args.length == 2 ? Integer.parseInt(args[1]) : PAIRS;
    System.out.printf(
        """
        A launcher commits a dump of %d MiB and an output that has gained %d MiB, drops an old dump,
        and publishes. Beside it, cp and sync copy the same new bytes on the same disk, and rm drops
        an old copy. All bytes are random. The median of %d pairs, then one checkpoint to SeaweedFS.
        """,
        dumpMiB, dumpMiB / GAINS_PER_DUMP, pairs);
    try (ProcessSandbox sandbox = ProcessSandbox.create("bench-checkpoint")) {
      new CheckpointCommitBenchmark(sandbox, dumpMiB).run(pairs);
    }
  }

  private void run(int count) throws Exception {
    Path folder = sandbox.publicFolder("job");
    UncheckedFiles.write(
        folder.resolve(CheckpointingBenchmarkJob.INPUT), CheckpointingBenchmarkJob.DECK);
    var job =
        new CheckpointingBenchmarkJob(
            sandbox.publicFolder("host"), new JobOrder.Storage(folder.toString(), null), Map.of());
    // The first two rounds fill the store, so that each of the others finds it as a long job does.
    job.checkpoint(dump, dump);
    job.checkpoint(dump, gain);
    copy(0);
    var pairs = new ArrayList<Pair>();
    for (int round = 1; round <= count; round++) {
      var pair = new Pair(job.checkpoint(dump, gain), copy(round));
      System.out.printf(
          "cp %.2f s, checkpoint %.2f s, launcher %.0f MiB%n",
          pair.copy, pair.commit.seconds(), pair.commit.peakMiB());
      pairs.add(pair);
    }
    Measurement s3 = checkpointToS3();
    double commit = median(pairs, pair -> pair.commit.seconds());
    double copy = median(pairs, Pair::copy);
    var results = new BenchmarkResults();
    results.add("ratioToCp", commit / copy);
    results.add("commitSeconds", commit);
    results.add("cpSeconds", copy);
    results.add(
        "launcherRssMiB",
        pairs.stream().mapToDouble(pair -> pair.commit.peakMiB()).max().orElseThrow());
    results.add("s3CommitSeconds", s3.seconds());
    results.add("s3LauncherRssMiB", s3.peakMiB());
    System.out.println(results.json());
  }

  /** As for the launcher, the bytes are in memory and the disk has nothing left to do. */
  private double copy(int round) {
    Path target = sandbox.publicFolder("copy-" + round);
    ForegroundProcess.run("cksum", dump.toString(), gain.toString()).orFail();
    ForegroundProcess.run("sync", "--file-system", target.toString()).orFail();
    CheckpointingBenchmarkJob.touchFreeMemory();
    String script = "cp --reflink=never \"$1\" \"$2\" \"$0\" && sync \"$0\"/* && rm -f \"$3\"";
    Path oldDump = target.resolveSibling("copy-" + (round - 1)).resolve(dump.getFileName());
    long start = System.nanoTime();
    ForegroundProcess.run(
            "sh",
            "-c",
            script,
            target.toString(),
            dump.toString(),
            gain.toString(),
            oldDump.toString())
        .orFail();
    return (System.nanoTime() - start) / 1e9;
  }

  private Measurement checkpointToS3() throws Exception {
    try (var server = new LocalS3Server(sandbox)) {
      server.write(CheckpointingBenchmarkJob.INPUT, CheckpointingBenchmarkJob.DECK);
      var s3 = new JobOrder.S3(LocalS3Server.URL, server.endpoint(), "us-east-1", "keys");
      return new CheckpointingBenchmarkJob(
              sandbox.publicFolder("s3-host"),
              new JobOrder.Storage(null, s3),
              LocalS3Server.CREDENTIALS)
          .checkpoint(dump, gain);
    }
  }

  private static Path randomFile(Path file, int mebibytes) throws IOException {
    var random = new SplittableRandom(mebibytes);
    byte[] block = new byte[1 << 20];
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < mebibytes; i++) {
        random.nextBytes(block);
        out.write(block);
      }
    }
    return file;
  }

  private record Pair(Measurement commit, double copy) {}
}
