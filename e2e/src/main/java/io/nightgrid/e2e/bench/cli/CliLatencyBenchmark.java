package io.nightgrid.e2e.bench.cli;

import io.nightgrid.e2e.bench.BenchmarkResults;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fleet.LoadTestSite;
import io.nightgrid.e2e.fleet.RawApiClient;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Times the plugin's help, its list beside kubectl's, and BLAH's scripts. The system property
 * {@code jobs} makes it smaller.
 */
public final class CliLatencyBenchmark {
  private static final int JOBS = Integer.getInteger("jobs", 10_000);
  private static final int HELP_RUNS = 11;
  private static final int LIST_RUNS = 5;

  private CliLatencyBenchmark() {}

  public static void main(String[] args) {
    System.out.printf(
        """
        Wall times of whole commands, started through kubectl. Each is a median, after one run to warm up.
          help  %d runs of kubectl nightgrid --help, and of submit --help, the longest
          list  %d runs each, in turn, of kubectl nightgrid list and kubectl get dynajobs,
                on a real API server with %d jobs: a tenth running, a tenth ended, half in sweeps
          BLAH  the slowest of %d calls of each script, beside those jobs and an operator, with no run to warm up
        """,
        HELP_RUNS, LIST_RUNS, JOBS, BlahScriptTimer.JOBS);
    var figures = new BenchmarkResults();
    figures.add("helpMillis", helpMillis("nightgrid", "--help"));
    figures.add("submitHelpMillis", helpMillis("nightgrid", "submit", "--help"));
    try (ProcessSandbox sandbox = ProcessSandbox.create("bench-cli")) {
      var controlPlane = new BareControlPlane(sandbox);
      controlPlane.install();
      SyntheticJobQueue.fill(controlPlane.admin(), JOBS);
      measureLists(controlPlane.admin(), figures);
      startOperator(sandbox, controlPlane);
      BlahScriptTimer.measure(controlPlane.admin(), sandbox)
          .forEach((name, millis) -> figures.add(name, millis.longValue()));
    }
    System.out.println(figures.json());
  }

  /** The script that resumes a job waits for the operator's answer. */
  private static void startOperator(ProcessSandbox sandbox, BareControlPlane controlPlane) {
    RawApiClient admin = RawApiClient.of(controlPlane.admin().kubeconfig());
    long statuses = admin.statusWrites();
    BackgroundProcess operator = LocalOperator.forLoadTest(sandbox, controlPlane).daemon();
    LoadTestSite.awaitOperatorIdle(admin, operator, statuses + JOBS / 2);
    admin.client().close();
  }

  private static long helpMillis(String... arguments) {
    var kubectl = new ProcessBuilder(CheckoutPaths.tool("kubectl"));
    kubectl.command().addAll(List.of(arguments));
    kubectl.environment().put("PATH", CheckoutPaths.searchPath());
    return medianOfWarm(Stream.generate(() -> millis(kubectl, 1)).limit(HELP_RUNS + 1).toList());
  }

  private static void measureLists(LocalKubectl admin, BenchmarkResults figures) {
    ProcessBuilder ours = admin.command(CheckoutPaths.tool("kubectl"), "nightgrid", "list");
    ProcessBuilder theirs = admin.command(CheckoutPaths.tool("kubectl"), "get", "dynajobs");
    var ourRuns = new ArrayList<Long>();
    var theirRuns = new ArrayList<Long>();
    for (int run = 0; run <= LIST_RUNS; run++) {
      ourRuns.add(millis(ours, JOBS + 1));
      theirRuns.add(millis(theirs, JOBS + 1));
    }
    long list = medianOfWarm(ourRuns);
    long get = medianOfWarm(theirRuns);
    figures.add("jobs", JOBS);
    figures.add("listMillis", list);
    figures.add("kubectlGetMillis", get);
    figures.add("listRatioToKubectl", (double) list / (double) get);
  }

  private static long millis(ProcessBuilder command, int leastLines) {
    long began = System.nanoTime();
    ForegroundProcess.Result result = ForegroundProcess.run(command, "");
    long millis = (System.nanoTime() - began) / 1_000_000;
    if (result.orFail().lines().count() < leastLines) {
      throw new IllegalStateException(command.command() + " printed too few lines.");
    }
    return millis;
  }

  private static long medianOfWarm(List<Long> runs) {
    return Math.round(BenchmarkResults.median(runs.subList(1, runs.size()), Long::doubleValue));
  }
}
