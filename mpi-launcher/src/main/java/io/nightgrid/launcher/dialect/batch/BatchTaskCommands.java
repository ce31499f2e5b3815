package io.nightgrid.launcher.dialect.batch;

import io.nightgrid.common.ShellQuoter;
import io.nightgrid.launcher.dialect.batch.commands.BlaunchCommand;
import io.nightgrid.launcher.dialect.batch.commands.SrunCommand;
import io.nightgrid.launcher.dialect.batch.commands.TaskLayout;
import io.nightgrid.launcher.task.CommandUsageException;
import io.nightgrid.launcher.task.GangHostNames;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.launcher.task.Task;
import io.nightgrid.launcher.task.TaskCommands;
import io.nightgrid.launcher.task.TaskPlan;
import io.nightgrid.protocol.order.RunOrder;
import java.io.IOException;
import java.util.List;

/** Runs the tasks that a batch script starts, each with the context that its caller had. */
final class BatchTaskCommands implements TaskCommands {
  private final BatchEnvironment environment;
  private final SrunCommand srun;
  private final BlaunchCommand blaunch;

  BatchTaskCommands(RunOrder order, BatchFileLayout layout) {
    TaskLayout tasks = new BatchSystemVariables(order, layout).tasks();
    this.environment = new BatchEnvironment(order, layout);
    this.srun = new SrunCommand(order.gang(), tasks, layout.launcherFolder());
    this.blaunch = new BlaunchCommand(new GangHostNames(order.gang().members()), tasks);
  }

  @Override
  public TaskPlan plan(String command, List<String> arguments, ProcessContext caller)
      throws IOException, CommandUsageException, InterruptedException {
    return switch (command) {
      case "srun" -> srun.plan(arguments, caller);
      case "blaunch" -> blaunch.plan(arguments, caller);
      case "mpirun.lsf" ->
          new TaskPlan(
              List.of(new Task(0, "exec mpirun " + ShellQuoter.join(arguments), false, caller)),
              true);
      default -> throw new CommandUsageException("Nightgrid has no such command.");
    };
  }

  /** Bash runs the text, since no other shell hands exported functions on. */
  @Override
  public String script(Task task, ProcessContext caller) throws IOException {
    String text =
        task.isMpiDaemon() ? environment.mpi().adaptDaemonCommand(task.text()) : task.text();
    String command = ProcessContext.systemProgram("bash") + " -c " + ShellQuoter.quote(text);
    return environment.forTask(caller).script(command);
  }
}
