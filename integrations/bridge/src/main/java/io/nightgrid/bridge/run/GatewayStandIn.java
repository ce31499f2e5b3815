package io.nightgrid.bridge.run;

import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.socket.BridgeSocket;
import io.nightgrid.bridge.socket.RunReply;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.BatchSystem;
import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stands in for the solver on the gateway: has the bridge run it on desktops, and follows it. */
final class GatewayStandIn {
  private static final Duration MAX_POLL_INTERVAL = Duration.ofSeconds(2);

  private final BridgeConfig config;
  private final OutputDelivery delivery;
  private final CountDownLatch stop;
  private final TimeLimitGuard timeLimit;
  private @Nullable RunRecord run;
  private @Nullable SolverOutputPrinter output;
  private String lastNote = "";

  GatewayStandIn(
      BridgeConfig config, BatchSystem batch, OutputDelivery delivery, CountDownLatch stop) {
    this.config = config;
    this.delivery = delivery;
    this.stop = stop;
    timeLimit =
        new TimeLimitGuard(batch, delivery.allocation().jobId(), config.times().stopMargin());
  }

  int follow(RunRecord record) throws IOException, InterruptedException {
    run = record;
    return await(record.runId(), null);
  }

  /** Waits to be handed back, so that the line runs on the cluster as it would have. */
  int refuse(String runId, String why) throws IOException, InterruptedException {
    return await(runId, why);
  }

  private int await(String runId, @Nullable String refusal)
      throws IOException, InterruptedException {
    long pause =
        Comparables.min(config.times().interval().dividedBy(2), MAX_POLL_INTERVAL).toMillis();
    boolean isHandedBack = false;
    boolean isStopped = false;
    while (true) {
      RunReply reply = ask(runId, refusal);
      recordStoreUid(reply.storeUid());
      printOutput();
      if (reply.state() == RunReply.State.REFUSED) {
        throw new BridgeException(reply.message());
      }
      if (reply.state() == RunReply.State.ENDED && run != null) {
        note(reply.message());
        return delivery.deliverAll(run, reply.exitCode());
      }
      if (reply.state() == RunReply.State.HANDING_BACK) {
        isHandedBack = true;
        note("The job goes back to the cluster's queue, as " + reply.message());
      }
      if (isStopped) {
        break;
      }
      timeLimit.check(Instant.now());
      // One more question follows the signal, to tell a hand-back from a cancellation.
      isStopped = stop.await(pause, TimeUnit.MILLISECONDS);
    }
    if (run != null && !isHandedBack) {
      delivery.deliverSoFar(run);
    }
    return RunCommand.TERMINATED;
  }

  private RunReply ask(String runId, @Nullable String refusal) {
    var request =
        new RunRequest(
            RunRequest.VERSION,
            delivery.allocation().jobId(),
            runId,
            run == null ? null : run.storeUid(),
            run == null ? null : run.work(),
            refusal);
    try {
      return BridgeSocket.ask(config.socket(), request);
    } catch (IOException | WireFormatException e) {
      note("The bridge doesn't answer on %s. The job waits for it.".formatted(config.socket()));
      return RunReply.of(RunReply.State.WAIT, "");
    }
  }

  private void recordStoreUid(@Nullable String storeUid) throws IOException {
    if (run != null && run.storeUid() == null && storeUid != null) {
      run = run.withStore(storeUid).writeTo(delivery.recordFile());
    }
  }

  private void printOutput() throws IOException {
    if (run != null && run.storeUid() != null) {
      output = output == null ? new SolverOutputPrinter(run) : output;
      output.printNew();
    }
  }

  private void note(String line) {
    if (!line.equals(lastNote)) {
      lastNote = line;
      PodLog.info(line);
    }
  }
}
