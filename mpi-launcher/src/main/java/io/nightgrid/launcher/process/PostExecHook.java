package io.nightgrid.launcher.process;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.Log;
import io.nightgrid.protocol.order.RunOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A Solver's {@code postExec}, in a container, where there is no agent to run it. */
public final class PostExecHook {
  private PostExecHook() {}

  /** Gives it one slot at most. Whatever becomes of it is logged, and doesn't affect the job. */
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
        Log.say("postExec has not ended within a slot, and is killed.");
      } else if (hook.exitValue() != 0) {
        Log.say("postExec exited with %d.".formatted(hook.exitValue()));
      }
    } catch (IOException e) {
      Log.say("postExec can't be run: " + Disk.explain(e));
    } finally {
      processes.halt();
    }
  }
}
