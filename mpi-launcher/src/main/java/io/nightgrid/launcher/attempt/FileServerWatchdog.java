package io.nightgrid.launcher.attempt;

import static java.util.stream.Collectors.joining;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.gang.GangCoordinator;
import io.nightgrid.launcher.gang.GangMessage;
import io.nightgrid.storage.job.PodLog;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Ends an attempt in which the store answers some hosts and not others, since it could never commit
 * again. If it answers none the server is out, and the solver's work is kept until it is back.
 */
final class FileServerWatchdog {
  private FileServerWatchdog() {}

  static void start(GangCoordinator gang, Duration slotLength) {
    DaemonThreads.start(
        "watchdog",
        () -> {
          try {
            gang.declareHostLost(awaitHungHost(gang, slotLength.dividedBy(2)));
          } catch (Exception e) {
            PodLog.info("The hosts' access to the store is no longer watched: " + e.getMessage());
          }
        });
  }

  private static String awaitHungHost(GangCoordinator gang, Duration period) throws Exception {
    List<Integer> hungBefore = List.of();
    while (true) {
      Thread.sleep(period.toMillis());
      List<GangMessage.Ready> answers = gang.askAll(new GangMessage.ProbeStore(period));
      List<Integer> hung =
          IntStream.range(0, answers.size())
              .filter(host -> !answers.get(host).ready())
              .boxed()
              .toList();
      // Hosts find an outage and its end at different times, so one round proves nothing.
      if (hung.size() == answers.size()) {
        hung = List.of();
      }
      String nodes =
          hung.stream().filter(hungBefore::contains).map(gang::node).collect(joining(", "));
      if (!nodes.isEmpty()) {
        return "The job's file server has stopped answering %s, though it answers other hosts. Check that host's mount."
            .formatted(nodes);
      }
      hungBefore = hung;
    }
  }
}
