package io.nightgrid.e2e.soak;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.e2e.soak.check.CheckedPromise;
import io.nightgrid.e2e.soak.check.PromiseChecker;
import io.nightgrid.e2e.soak.check.ViolationLog;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import io.nightgrid.e2e.soak.workload.SoakEngineer;
import io.nightgrid.e2e.soak.workload.SoakWorkload;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code make soak}. Its last line is JSON. */
@Command(
    name = "soak",
    description = "Runs nights of random faults on a local cluster, and checks the promises.",
    showDefaultValues = true,
    mixinStandardHelpOptions = true)
public final class SoakCommand implements Callable<Integer> {

  @Option(names = "--seed", description = "Decides the order of the faults, and their lengths.")
  private long seed = 1;

  @Option(names = "--faults", description = "How many faults strike.")
  private int faults = 200;

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
  private List<FaultKind> kinds = List.of();

  @Option(names = "--jobs", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
  private List<SoakWorkload> workloads = List.of(SoakWorkload.values());

  @Option(
      names = "--store-writers",
      description = "The operator's setting. With 1, gangs take peer checkpoints.")
  private @Nullable Integer storeWriters;

  @Option(names = "--sabotage", description = "Break each guard in turn, to test the checker.")
  private boolean sabotage;

  private final ViolationLog violations = new ViolationLog();
  private final Map<String, Object> figures = new LinkedHashMap<>();

  private SoakCommand() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new SoakCommand()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() {
    boolean passed;
    try (ProcessSandbox sandbox = ProcessSandbox.create("soak")) {
      var cluster = SoakCluster.start(sandbox);
      if (storeWriters != null) {
        cluster
            .site()
            .cluster()
            .operator()
            .restartWith(Map.of("NIGHTGRID_STORE_WRITERS", storeWriters.toString()));
      }
      var activeFaults = new ActiveFaults();
      var window = new SoakTimeWindow(cluster.site(), activeFaults);
      var engineer = new SoakEngineer(cluster, workloads, violations);
      var dayShift = new SlurmDayShift(cluster.batch(), violations);
      dayShift.submit();
      submitUngrantedJob(cluster);
      try (var checker = new PromiseChecker(cluster, window::deadline, violations)) {
        var selfCheck =
            new PromiseCheckerSelfCheck(cluster, window, engineer, dayShift, checker, violations);
        var factory =
            new FaultFactory(cluster, window, engineer, dayShift, checker, new Random(seed));
        passed = sabotage ? runSelfTest(selfCheck) : runFaults(factory, activeFaults, checker);
      }
    }
    System.out.println(new ObjectMapper().valueToTree(figures).toString());
    return passed ? 0 : 1;
  }

  /** The job could run if its namespace were granted its user, which it is not. */
  private static void submitUngrantedJob(SoakCluster cluster) {
    ExampleJob job = cluster.site().prepare("wait", "ungranted").with("/spec/ranks", 1);
    UncheckedFiles.write(
        job.folder().resolve("wait.sh"), "printf script >/proc/$$/comm\nsleep 3600\nexit\n");
    long user = PromiseCheckerSelfCheck.UNGRANTED_USER;
    new LocalJobUser(user, LocalJobUser.current().group()).own(job.folder());
    job.with("/spec/runAs/user", user).submit();
  }

  private boolean runFaults(
      FaultFactory faultFactory, ActiveFaults activeFaults, PromiseChecker checker) {
    List<FaultKind> chosen = kinds.isEmpty() ? List.of(FaultKind.values()) : kinds;
    var loop = new FaultInjectionLoop(faultFactory, activeFaults, chosen, faults);
    while (loop.remainingFaults() > 0) {
      if (!loop.runNight()) {
        violations.add(
            CheckedPromise.RIGHT_RESULT, "nothing ran that a fault could strike, all night");
        break;
      }
    }
    loop.finish();
    checker.checkNothingIsLeft();
    checker.checkProduction();
    figures.put("seed", seed);
    figures.put("nights", loop.nightCount());
    figures.put("jobs", faultFactory.engineer().submitted());
    figures.put("retriedJobs", faultFactory.engineer().retried());
    figures.put("faults", faults - loop.remainingFaults());
    figures.put("violations", violations.count());
    return violations.count() == 0;
  }

  private boolean runSelfTest(PromiseCheckerSelfCheck selfTest) {
    selfTest.run();
    long noticed = Arrays.stream(CheckedPromise.values()).filter(violations::contains).count();
    figures.put("broken", CheckedPromise.values().length);
    figures.put("noticed", noticed);
    return noticed == CheckedPromise.values().length;
  }
}
