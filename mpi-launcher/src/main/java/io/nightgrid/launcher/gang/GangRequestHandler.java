package io.nightgrid.launcher.gang;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.InputChangedException;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.gang.GangMessage.Fault;
import io.nightgrid.launcher.gang.GangMessage.Refused;
import java.io.IOException;

/** Carries out the leader's requests on one host, the leader's own included. */
@FunctionalInterface
public interface GangRequestHandler {
  /** Is called on a thread for each request, and may take as long as it needs. */
  GangMessage handle(GangMessage request)
      throws IOException, JobException, DamagedException, InterruptedException;

  /** Returns an answer whatever happens, because the leader waits for one. */
  default GangMessage answer(GangMessage request) {
    try {
      return handle(request);
    } catch (InputChangedException e) {
      return new Refused(Fault.INPUT_CHANGED, String.valueOf(e.getMessage()));
    } catch (JobException e) {
      return new Refused(Fault.JOB, String.valueOf(e.getMessage()));
    } catch (DamagedException e) {
      return new Refused(Fault.CHECKPOINT, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return new Refused(Fault.HOST, Disk.explain(e));
    } catch (InterruptedException | RuntimeException | Error e) {
      return new Refused(Fault.HOST, e.toString());
    }
  }
}
