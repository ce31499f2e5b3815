package io.nightgrid.e2e.bench.cli;

import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.fleet.LoadTestSite;
import io.nightgrid.e2e.fleet.ParallelRequests;
import io.nightgrid.e2e.fleet.RawApiClient;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.IntStream;

/**
 * Creates a long queue of jobs, with statuses like the operator's. They stay so until an operator
 * starts.
 */
final class SyntheticJobQueue {

  private static final String JOB =
      """
      {"apiVersion": "nightgrid.io/v1alpha1", "kind": "DynaJob", "metadata": {"name": "job-%1$d"},
       "spec": {"solverName": "ls-dyna", "storage": {"path": "/proj/crash/job-%1$d"}, %2$s
                "input": "main.k", "runAs": {"user": 4211, "group": 300}, "runTime": "11h"}}""";
  private static final String STATUS =
      """
      {"status": {"phase": "%1$s", "reason": "%2$s", "message": "%3$s", %4$s
       "conditions": [{"type": "Scheduled", "status": "False", "reason": "%2$s", "message": "%3$s",
                       "observedGeneration": 1, "lastTransitionTime": "%5$s"}]}}""";
  private static final String PROGRESS =
      """
      "where": "ws-0412 +2", "percentDone": 40, "estimatedFinish": "%s",
      "lastCheckpoint": {"number": 3, "attempt": 1, "committedAt": "%s", "position": "t=0.05",
                         "bytes": 5000000000},""";

  private SyntheticJobQueue() {}

  static void fill(LocalKubectl admin, int jobs) {
    admin.run("create", "namespace", "crash");
    RawApiClient api = RawApiClient.of(admin.kubeconfig());
    ParallelRequests.forEach(
        IntStream.range(0, jobs).boxed().toList(),
        number -> {
          String sweep = number % 2 == 0 ? "" : "\"sweep\": {\"name\": \"s" + number / 200 + "\"},";
          api.send(api.create(LoadTestSite.JOBS, JOB.formatted(number, sweep)));
          api.send(api.patch(LoadTestSite.JOBS + "/job-" + number + "/status", status(number)));
        });
    api.client().close();
  }

  private static String status(int number) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    String progress = PROGRESS.formatted(now.plus(Duration.ofHours(7)), now);
    String end = "\"finishedAt\": \"" + now + "\",";
    return switch (number % 10) {
      case 0 -> STATUS.formatted("Running", "Running", "Attempt 1 is running.", progress, now);
      case 1 -> STATUS.formatted("Succeeded", "Finished", "The solver has finished.", end, now);
      default ->
          STATUS.formatted(
              "Pending", "NoRoom", "The dedicated hosts are full, and no window is open.", "", now);
    };
  }
}
