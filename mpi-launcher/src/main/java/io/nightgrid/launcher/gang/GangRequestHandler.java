package io.nightgrid.launcher.gang;

import io.nightgrid.launcher.gang.GangMessage.Fault;
import io.nightgrid.launcher.gang.GangMessage.Refused;
import io.nightgrid.launcher.rundirectory.DamagedCheckpointException;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.InputChangedException;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;

/** Carries out the leader's requests on one host, the leader's own included. */
@FunctionalInterface
public interface GangRequestHandler {
  /** Is called on a thread for each request, and may take as long as it needs. */
  GangMessage handle(GangMessage request)
      throws IOException, JobSetupException, DamagedCheckpointException, InterruptedException;

  /** Returns an answer whatever happens, because the leader waits for one. */
  default GangMessage answer(GangMessage request) {
    try {
      return handle(request);
    } catch (InputChangedException e) {
      return new Refused(Fault.INPUT_CHANGED, String.valueOf(e.getMessage()), null);
    } catch (JobSetupException e) {
      return new Refused(Fault.JOB, String.valueOf(e.getMessage()), null);
    } catch (DamagedCheckpointException e) {
      return new Refused(Fault.CHECKPOINT, String.valueOf(e.getMessage()), null);
    } catch (HostFaultException e) {
      return new Refused(Fault.HOST, FileSystemUtil.describe(e), e.faults().get(0));
    } catch (IOException e) {
      return new Refused(Fault.HOST, FileSystemUtil.describe(e), null);
    } catch (InterruptedException | RuntimeException | Error e) {
      return new Refused(Fault.HOST, e.toString(), null);
    }
  }
}
