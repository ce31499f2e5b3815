package io.nightgrid.e2e.bench.overhead;

import static io.nightgrid.e2e.bench.BenchmarkResults.median;

import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What it costs a solver to run under an agent and a launcher. */
public final class SolverOverheadBenchmark {
  private static final int PAIRS = 4;
  private static final int RANKS = Math.min(4, Runtime.getRuntime().availableProcessors());

  private SolverOverheadBenchmark() {}

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    System.out.printf(
        "LAMMPS, 32,000 atoms, %d steps, %d ranks over TCP: as a job on one desktop, and under bare"
            + " mpirun.%n%d pairs, in alternating order. The local cluster stays up for both.%n",
        LammpsMeltTiming.STEPS, RANKS, PAIRS);
    var pairs = new ArrayList<Pair>();
    try (ProcessSandbox sandbox = ProcessSandbox.create("bench-overhead")) {
      var site = new ExampleSite(new LocalCluster(sandbox, List.of()));
      // The product's defaults. The local cluster's would poll the leader forty times as often.
      site.cluster()
          .operator()
          .restartWith(
              Map.of(
                  "NIGHTGRID_RETRY_DELAY",
                  "2m",
                  "NIGHTGRID_PROGRESS_INTERVAL",
                  "1m",
                  "NIGHTGRID_HOST_TIMEOUT",
                  "1m"));
      site.cluster().addIdlePriorityDesktop("ws-1");
      site.openWindow();
      Poller.until("the desktop is lent", () -> !site.cluster().openDesktops().isEmpty());
      for (int round = 0; round < PAIRS; round++) {
        pairs.add(measure(site, round));
      }
    }
    System.out.printf(
        "{\"overheadPercent\":%.2f,\"placementToFirstStepSeconds\":%.2f,"
            + "\"bareToFirstStepSeconds\":%.2f,\"bareSeconds\":%.2f,\"ranks\":%d}%n",
        median(pairs, Pair::overheadPercent),
        median(pairs, pair -> pair.job.toFirstStep()),
        median(pairs, pair -> pair.bare.toFirstStep()),
        median(pairs, pair -> pair.bare.solving()),
        RANKS);
    System.exit(0);
  }

  private static Pair measure(ExampleSite site, int round) {
    Pair pair;
    if (round % 2 == 0) {
      pair = new Pair(bare(site, round), asJob(site, round));
    } else {
      LammpsMeltTiming job = asJob(site, round);
      pair = new Pair(bare(site, round), job);
    }
    System.out.printf(
        "bare %.2f s, job %.2f s (%+.1f%%); first step %.2f s after placement%n",
        pair.bare.solving(), pair.job.solving(), pair.overheadPercent(), pair.job.toFirstStep());
    return pair;
  }

  private static LammpsMeltTiming bare(ExampleSite site, int round) {
    Path folder = site.cluster().sandbox().publicFolder("bare-" + round);
    UncheckedFiles.write(folder.resolve(LammpsMeltTiming.FILE), LammpsMeltTiming.INPUT);
    Instant start = Instant.now();
    LammpsImpactExample.runPlainLammps(folder, RANKS, "-in", LammpsMeltTiming.FILE);
    return LammpsMeltTiming.read(folder, start);
  }

  private static LammpsMeltTiming asJob(ExampleSite site, int round) {
    ExampleJob job =
        site.prepare("impact", "melt-" + round)
            .with("/spec/input", LammpsMeltTiming.FILE)
            .with("/spec/args", List.of())
            .with("/spec/ranks", RANKS)
            .with("/spec/checkpoint/every", "20m");
    UncheckedFiles.writePublic(job.folder().resolve(LammpsMeltTiming.FILE), LammpsMeltTiming.INPUT);
    job.submit();
    // Polling the API server would take processor time from the solver.
    Poller.until("the job has results", () -> Files.exists(job.result("first-step")));
    job.awaitPhase("Succeeded");
    Poller.until("the job's pod is gone", () -> job.pods().isEmpty());
    return LammpsMeltTiming.read(job.result(""), Instant.parse(job.awaitEndOf(1).placedAt()));
  }

  private record Pair(LammpsMeltTiming bare, LammpsMeltTiming job) {
    double overheadPercent() {
      return 100 * (job.solving() / bare.solving() - 1);
    }
  }
}
