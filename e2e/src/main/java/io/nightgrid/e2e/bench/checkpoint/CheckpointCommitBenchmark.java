package io.nightgrid.e2e.bench.checkpoint;

import static io.nightgrid.e2e.bench.BenchmarkResults.median;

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

/** What a commit costs beside a plain copy, and how much memory the launcher needs for it. */
public final class CheckpointCommitBenchmark {
  private static final int MIB = 2048;
  private static final int S3_MIB = 512;
  private static final int PAIRS = 4;

  private final ProcessSandbox sandbox;
  private final Path data;
  private final Path work;

  private CheckpointCommitBenchmark(ProcessSandbox sandbox) throws IOException {
    this.sandbox = sandbox;
    this.data = sandbox.folder().resolve("data");
    this.work = sandbox.folder().resolve("work");
    var random = new SplittableRandom(1);
    byte[] block = new byte[1 << 20];
    try (OutputStream out = Files.newOutputStream(data)) {
      for (int i = 0; i < MIB; i++) {
        random.nextBytes(block);
        out.write(block);
      }
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Locale.setDefault(Locale.ROOT);
    System.out.printf(
        "A launcher commits %d MiB of random bytes to a folder, beside cp and sync on the same"
            + " disk.%n%d pairs, in alternating order; then %d MiB to a local SeaweedFS.%n",
        MIB, PAIRS, S3_MIB);
    try (ProcessSandbox sandbox = ProcessSandbox.create("bench-checkpoint")) {
      new CheckpointCommitBenchmark(sandbox).run();
    }
  }

  private void run() throws IOException, InterruptedException {
    var pairs = new ArrayList<Pair>();
    for (int round = 0; round < PAIRS; round++) {
      Pair pair = measure(round % 2 == 0);
      System.out.printf(
          "cp and sync %.2f s, commit %.2f s, launcher %.0f MiB%n",
          pair.copy, pair.commit.seconds(), pair.commit.peakMiB());
      pairs.add(pair);
    }
    CommitMeasurement s3 = commitToS3();
    System.out.printf("S3: commit %.2f s, launcher %.0f MiB%n", s3.seconds(), s3.peakMiB());
    System.out.printf(
        "{\"ratioToCp\":%.2f,\"launcherRssMiB\":%.0f,\"commitSeconds\":%.2f,\"cpSeconds\":%.2f,"
            + "\"s3CommitSeconds\":%.2f,\"s3LauncherRssMiB\":%.0f}%n",
        median(pairs, pair -> pair.commit.seconds() / pair.copy),
        pairs.stream().mapToDouble(pair -> pair.commit.peakMiB()).max().orElseThrow(),
        median(pairs, pair -> pair.commit.seconds()),
        median(pairs, Pair::copy),
        s3.seconds(),
        s3.peakMiB());
  }

  private Pair measure(boolean copyFirst) throws IOException, InterruptedException {
    if (copyFirst) {
      return new Pair(copy(), commitToFolder());
    }
    CommitMeasurement commit = commitToFolder();
    return new Pair(copy(), commit);
  }

  private double copy() {
    String target = emptyWork().resolve("copy").toString();
    long start = System.nanoTime();
    ForegroundProcess.run("cp", "--reflink=never", data.toString(), target).orFail();
    ForegroundProcess.run("sync", target).orFail();
    return (System.nanoTime() - start) / 1e9;
  }

  private CommitMeasurement commitToFolder() throws IOException, InterruptedException {
    Path folder = UncheckedFiles.publicFolder(emptyWork().resolve("job"));
    return CommitMeasurement.measure(
        data,
        work.resolve("scratch"),
        new JobOrder.Storage(folder.toString(), null),
        Map.of(),
        name -> UncheckedFiles.read(folder.resolve(name)));
  }

  private CommitMeasurement commitToS3() throws IOException, InterruptedException {
    ForegroundProcess.run("truncate", "--size", S3_MIB + "M", data.toString()).orFail();
    try (var server = new LocalS3Server(sandbox)) {
      var s3 = new JobOrder.S3(LocalS3Server.URL, server.endpoint(), "us-east-1", "keys");
      return CommitMeasurement.measure(
          data,
          emptyWork().resolve("scratch"),
          new JobOrder.Storage(null, s3),
          LocalS3Server.CREDENTIALS,
          name -> server.read(name).orElseThrow());
    }
  }

  /** Each measurement starts with nothing left for the disk to do. */
  private Path emptyWork() {
    UncheckedFiles.remove(work);
    ForegroundProcess.run("sync", "--file-system", data.toString()).orFail();
    return UncheckedFiles.publicFolder(work);
  }

  private record Pair(double copy, CommitMeasurement commit) {}
}
