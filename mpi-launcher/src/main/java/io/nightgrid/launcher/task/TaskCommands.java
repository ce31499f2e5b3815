package io.nightgrid.launcher.task;

import java.io.IOException;
import java.util.List;

/** The commands with which a job's own program starts tasks on its hosts. */
public interface TaskCommands {
  /** On the leader: turns a call into tasks, and may wait until there are cores for them. */
  TaskPlan plan(String command, List<String> arguments, ProcessContext caller)
      throws IOException, CommandUsageException, InterruptedException;

  /** On the task's host: returns the script for {@code /bin/sh} that runs it. */
  String script(Task task, ProcessContext caller) throws IOException;
}
