package io.nightgrid.launcher.attempt.host;

import io.nightgrid.common.Comparables;
import io.nightgrid.launcher.gang.GangFileServer;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.storage.checkpoint.PeerCheckpointFlushLog;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.files.FileRange;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Brings the newest peer checkpoint's dump to the store when an attempt ends without a later one.
 * Each host uploads without a request from the leader, so it doesn't matter which host was lost.
 */
record PeerDumpFlusher(
    RunOrder order, PeerDumpShares shares, GangFileServer fileServer, JobStore store) {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
  private static final int SLOTS_TO_WAIT_FOR_PEER = 3;

  /**
   * Uploads this host's share, and then its peer's unless the peer has done so. It tries until it
   * succeeds, so the caller must keep to the time limit.
   */
  void flushAll(Duration timeLeft) throws IOException, InterruptedException {
    if (shares.manifestNumbers().isEmpty()) {
      return;
    }
    long start = System.nanoTime();
    flushWithRetry(order.target().hostIndex());
    fileServer.stop();
    // A peer that takes longer may have lost its file server.
    Duration longest = order.checkpoint().slotLength().multipliedBy(SLOTS_TO_WAIT_FOR_PEER);
    long maxWaitNanos = Comparables.min(timeLeft.dividedBy(2), longest).toNanos();
    while (System.nanoTime() - start < maxWaitNanos && shares.isPeerServing()) {
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
    flushWithRetry(shares.peer());
  }

  private void flushWithRetry(int host) throws InterruptedException {
    String lastFault = "";
    while (true) {
      try {
        flush(host);
        return;
      } catch (IOException e) {
        if (!lastFault.equals(FileSystemUtil.describe(e))) {
          lastFault = FileSystemUtil.describe(e);
          PodLog.info("The store did not take the dump in scratch. " + lastFault);
        }
        Thread.sleep(POLL_INTERVAL.toMillis());
      }
    }
  }

  /** Two dumps are held only around a commit. The older goes first, as every host has that one. */
  void flush(int host) throws IOException {
    for (int number : shares.manifestNumbers()) {
      PeerCheckpointFlushLog log =
          PeerCheckpointFlushLog.find(store, order.job().attempt(), number).orElse(null);
      if (log == null || !log.lacksShareOf(host)) {
        continue;
      }
      List<StoredFile> share = PeerCheckpointFlushLog.shareOf(log.manifest().snapshot(), host);
      String what =
          "the share of %s in checkpoint %d"
              .formatted(order.gang().members().get(host).node(), number);
      if (share.stream().allMatch(this::matchesDigest)) {
        upload(share);
        log.markFlushed(host);
        PodLog.info("Flushed %s to the store.".formatted(what));
      } else {
        PodLog.info("This host's copy of %s is damaged, and is not used.".formatted(what));
      }
    }
  }

  /** Checked before any upload, which might replace an intact copy from another host. */
  private boolean matchesDigest(StoredFile file) {
    try {
      Optional<FileRange> held = shares.find(file.key());
      return held.isPresent() && held.get().digest().equals(file.digest());
    } catch (IOException unreadable) {
      return false;
    }
  }

  private void upload(List<StoredFile> share) throws IOException {
    for (StoredFile file : share) {
      Optional<FileRange> held = shares.find(file.key());
      if (held.isEmpty() || !store.upload(held.get(), file.key()).equals(file.digest())) {
        throw new IOException("%s changed while it was copied.".formatted(file.path()));
      }
    }
  }
}
