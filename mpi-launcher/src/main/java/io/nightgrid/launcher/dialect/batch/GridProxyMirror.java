package io.nightgrid.launcher.dialect.batch;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.job.HostFaultException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Keeps a private, local copy of a job's X.509 proxy up to date while the launcher runs. */
final class GridProxyMirror {
  private static final int POLL_SECONDS = 2;
  private static final int MAX_BYTES = 1 << 20;

  private final Path original;
  private final Path copy;
  private byte[] installed = {};
  private byte[] lastSeen = {};

  private GridProxyMirror(Path original, Path copy) {
    this.original = original;
    this.copy = copy;
  }

  static void start(Path original, Path copy) throws IOException {
    if (!Files.isRegularFile(original) || !Files.isReadable(original)) {
      throw new HostFaultException(
          Missing.JOB_FILE,
          ("The proxy %s is not a file that the job's user can read on this host. Put it on a"
                  + " shared file system, or set copyProxy in the gateway's config.")
              .formatted(original));
    }
    var proxy = new GridProxyMirror(original, copy);
    proxy.install(proxy.read());
    DaemonThreads.start("proxy", proxy::poll);
  }

  private void poll() {
    while (!Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(SECONDS.toNanos(POLL_SECONDS));
      try {
        byte[] seen = read();
        // The original may be rewritten in place, so what is seen only once may be half of it.
        if (seen.length > 0 && Arrays.equals(seen, lastSeen) && !Arrays.equals(seen, installed)) {
          install(seen);
        }
        lastSeen = seen;
      } catch (IOException temporarilyUnreadable) {
        lastSeen = new byte[0];
      }
    }
  }

  private byte[] read() throws IOException {
    try (InputStream in = Files.newInputStream(original)) {
      return in.readNBytes(MAX_BYTES);
    }
  }

  private void install(byte[] content) throws IOException {
    AtomicFiles.replace(copy, draft -> AtomicFiles.createPrivate(draft, content));
    installed = content;
  }
}
