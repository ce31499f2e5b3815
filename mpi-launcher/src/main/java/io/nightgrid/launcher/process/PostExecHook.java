package io.nightgrid.launcher.process;

import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a Solver's {@code postExec} in a container, where there is no agent to run it. */
public final class PostExecHook {
  private PostExecHook() {}

  /** Allows the hook one checkpoint slot. A failure is logged, and doesn't affect the job. */
  public static void run(RunOrder order, Path scratch) throws InterruptedException {
    List<String> command = order.solver().postExec();
    if (command.isEmpty()) {
      return;
    }
    var processes = new ChildProcessTracker();
    try {
      Process hook =
          processes.start(
              new ProcessBuilder(command).directory(scratch.toFile()).inheritIO(),
              JobEnvironment.of(order, System.getenv(), scratch, "").base());
      if (!hook.waitFor(order.checkpoint().slotLength().toMillis(), TimeUnit.MILLISECONDS)) {
        PodLog.info("postExec has not ended within a slot, and is killed.");
      } else if (hook.exitValue() != 0) {
        PodLog.info("postExec exited with %d.".formatted(hook.exitValue()));
      }
    } catch (IOException e) {
      PodLog.info("postExec can't be run: " + FileSystemUtil.describe(e));
    } finally {
      processes.halt();
    }
  }
}
