package io.nightgrid.launcher.attempt.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** Looks for something that the job needs, which may lie on a file server that doesn't answer. */
record HostPrerequisiteCheck(Duration timeout) {
  /** The gang's other hosts wait meanwhile, and must be free again within its time to start. */
  static HostPrerequisiteCheck of(RunOrder order) {
    return new HostPrerequisiteCheck(order.gang().formWithin().dividedBy(2));
  }

  /** Returns what the look-up finds. One that hangs is left behind on its thread. */
  <T> T find(String what, Callable<T> lookUp)
      throws IOException, JobSetupException, InterruptedException {
    try {
      return DaemonThreads.call("check", lookUp).get(timeout.toMillis(), MILLISECONDS);
    } catch (TimeoutException e) {
      throw new HostFaultException(
          Missing.FILE_SERVER,
          "There was no answer from %s within %d s. Check its file server, and this host's mount."
              .formatted(what, timeout.toSeconds()));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      if (e.getCause() instanceof JobSetupException mistake) {
        throw mistake;
      }
      throw new IllegalStateException(e);
    }
  }
}
