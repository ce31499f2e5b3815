package io.nightgrid.e2e.soak.check;

import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.e2e.soak.cluster.ObservedProcess;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import io.nightgrid.e2e.soak.cluster.SoakTestHost;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Checks that a soak cluster keeps Nightgrid's promises. The checker reads processes, files and the
 * API server's records, and uses none of the product's code.
 */
public final class PromiseChecker implements AutoCloseable {
  public static final String FOREIGN_NODE = ForeignObjectChecker.NAME;

  private static final Duration CLEANUP_TIMEOUT = Duration.ofSeconds(60);

  private final SoakCluster cluster;
  private final ViolationLog violations;
  private final ForeignObjectChecker production;
  private final CheckpointCommitChecker commits;
  private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(3);
  private final List<Future<?>> watches;

  /** Starts watching. The function says when each desktop must be free. */
  public PromiseChecker(
      SoakCluster cluster, Function<SoakTestHost, Instant> closes, ViolationLog violations) {
    this.cluster = cluster;
    this.violations = violations;
    production = new ForeignObjectChecker(cluster.site().cluster());
    var ranks = new RankProcessChecker(cluster, closes, violations);
    var waits = new WaitReasonChecker(cluster, violations);
    commits = new CheckpointCommitChecker(cluster.fileServer().disk().folder(), violations);
    watches =
        List.of(
            timer.scheduleWithFixedDelay(ranks::check, 0, 200, TimeUnit.MILLISECONDS),
            timer.scheduleWithFixedDelay(waits::check, 0, 5, TimeUnit.SECONDS),
            timer.scheduleWithFixedDelay(commits::check, 0, 5, TimeUnit.SECONDS));
  }

  public void checkProduction() {
    production
        .modifications()
        .forEach(modification -> violations.add(CheckedPromise.PRODUCTION_UNTOUCHED, modification));
  }

  /** Checks the stores once more, before an engineer copies one of them. */
  public void checkStores() {
    commits.check();
  }

  /** To be called before an engineer removes a job's store, and so gives up its checkpoints. */
  public void expectRemovedStore(String job) {
    commits.expectRemoval(job);
  }

  /** To be called once every job has been deleted. */
  public void checkNothingIsLeft() {
    try {
      Awaitility.await().atMost(CLEANUP_TIMEOUT).until(this::leftovers, List::isEmpty);
    } catch (ConditionTimeoutException untidy) {
      leftovers().forEach(left -> violations.add(CheckedPromise.NOTHING_LEFT_BEHIND, left));
    }
  }

  private List<String> leftovers() {
    var left = new ArrayList<String>();
    for (SoakTestHost host : cluster.hosts()) {
      host.processes().stream()
          .filter(ObservedProcess::belongsToAJob)
          .forEach(process -> left.add("process %s on %s".formatted(process.name(), host)));
      UncheckedFiles.list(host.scratch().folder()).forEach(file -> left.add("file " + file));
    }
    // A finalizer would keep its object in this list.
    String objects =
        cluster.kubectl().run("get", "dynajobs,pods", "--all-namespaces", "--output=name");
    objects
        .lines()
        .filter(name -> !name.startsWith("pod/" + ForeignObjectChecker.NAME))
        .forEach(left::add);
    return left;
  }

  /** Stops watching, and throws if a watch has died, since it would have missed violations. */
  @Override
  public void close() {
    try {
      for (Future<?> watch : watches) {
        if (watch.isDone()) {
          watch.get();
        }
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("A watch of the checker has died.", e);
    } finally {
      timer.shutdownNow();
    }
  }
}
