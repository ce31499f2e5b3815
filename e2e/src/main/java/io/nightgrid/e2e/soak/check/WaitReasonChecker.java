package io.nightgrid.e2e.soak.check;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.e2e.soak.cluster.SoakCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that each unfinished job says what it is doing, and doesn't blame a window that is open.
 */
final class WaitReasonChecker {
  /** Outlasts the kills of the operator, the API server and etcd, one after another. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  private final SoakCluster cluster;
  private final ViolationLog violations;
  private final GracePeriodFilter unexplained = new GracePeriodFilter(GRACE);

  WaitReasonChecker(SoakCluster cluster, ViolationLog violations) {
    this.cluster = cluster;
    this.violations = violations;
  }

  void check() {
    List<DynaJob> jobs;
    try {
      jobs = cluster.dynaJobs();
    } catch (KubernetesClientException apiServerIsDown) {
      return;
    }
    Stream<String> names =
        jobs.stream()
            .filter(job -> job.getStatus() == null || job.getStatus().finishedAt() == null)
            .filter(job -> !isExplained(job.getStatus()))
            .map(job -> job.getMetadata().getName());
    unexplained
        .overdue(names, Instant.now())
        .forEach(
            name -> violations.add(CheckedPromise.WAIT_HAS_A_REASON, name + " has no true reason"));
  }

  /** Each window opens as soon as the one before has closed, so no job waits long for one. */
  private static boolean isExplained(@Nullable DynaJobStatus status) {
    return status != null
        && status.reason() != null
        && !status.reason().equals("WindowClosed")
        && String.valueOf(status.message()).matches("(?s)\\S+ \\S+ .*\\.");
  }
}
