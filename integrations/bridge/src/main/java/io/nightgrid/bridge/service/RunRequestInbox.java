package io.nightgrid.bridge.service;

import io.nightgrid.bridge.plan.BridgeSnapshot;
import io.nightgrid.bridge.plan.DesktopRun;
import io.nightgrid.bridge.plan.Loan;
import io.nightgrid.bridge.socket.RunReply;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.QueuedJob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Answers the scripts on the gateway from the latest snapshot, and keeps their requests for the
 * next.
 */
final class RunRequestInbox {
  private final String gateway;
  private final Map<String, Sent> unread = new ConcurrentHashMap<>();
  private volatile @Nullable BridgeSnapshot latest;

  RunRequestInbox(String gateway) {
    this.gateway = gateway;
  }

  private record Sent(RunRequest request, String startId) {}

  RunReply answer(String user, RunRequest request) {
    BridgeSnapshot seen = latest;
    QueuedJob job = seen == null ? null : seen.jobs().get(request.jobId());
    if (seen == null || job == null || job.state() != QueuedJob.State.RUNNING) {
      return RunReply.of(RunReply.State.WAIT, "");
    }
    Loan loan = seen.loans().get(job.id());
    if (!job.user().equals(user)) {
      return RunReply.of(RunReply.State.REFUSED, "Job %s is not %s's.".formatted(job.id(), user));
    }
    if (loan == null) {
      return RunReply.of(
          RunReply.State.REFUSED,
          "Only the bridge may put a job on %s. Submit it to a partition of the cluster."
              .formatted(gateway));
    }
    unread.put(job.id(), new Sent(request, job.startId()));
    return reply(loan, job, seen.runs().get(job.id()), request);
  }

  private static RunReply reply(
      Loan loan, QueuedJob job, @Nullable DesktopRun run, RunRequest request) {
    var state =
        loan.phase() == Loan.Phase.BORROWED ? RunReply.State.WAIT : RunReply.State.HANDING_BACK;
    if (run == null || !run.name().equals(request.name())) {
      return RunReply.of(state, loan.reason());
    }
    Integer code = run.exitCode();
    return code != null && run.belongsTo(job)
        ? new RunReply(RunReply.VERSION, RunReply.State.ENDED, run.uid(), code, run.message())
        : new RunReply(RunReply.VERSION, state, run.uid(), 0, loan.reason());
  }

  /** Removes the requests, and returns those whose jobs have not been started again since. */
  Map<String, RunRequest> take(Map<String, QueuedJob> jobs) {
    var requests = new HashMap<String, RunRequest>();
    for (String id : List.copyOf(unread.keySet())) {
      Sent sent = unread.remove(id);
      QueuedJob job = jobs.get(id);
      if (sent != null && job != null && job.startId().equals(sent.startId())) {
        requests.put(id, sent.request());
      }
    }
    return requests;
  }

  void setSnapshot(BridgeSnapshot snapshot) {
    latest = snapshot;
  }
}
