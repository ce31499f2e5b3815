package io.nightgrid.launcher.dialect.batch.commands;

import static io.nightgrid.common.ShellQuoter.quote;

import io.nightgrid.launcher.dialect.batch.commands.StepCoreAllocator.Request;
import io.nightgrid.launcher.gang.FreePortFinder;
import io.nightgrid.launcher.mpi.ScriptMpiSettings;
import io.nightgrid.launcher.task.ByteText;
import io.nightgrid.launcher.task.CommandUsageException;
import io.nightgrid.launcher.task.GangHostNames;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.launcher.task.Task;
import io.nightgrid.launcher.task.TaskPlan;
import io.nightgrid.protocol.order.GangOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Slurm's {@code srun} within a job. Slurm would connect MPI's ranks itself, so here a step of
 * several tasks is started by the program's own {@code mpiexec}, if there is one.
 */
public final class SrunCommand {
  private final GangOrder gang;
  private final TaskLayout layout;
  private final Path folder;
  private final StepCoreAllocator cores;
  private final AtomicInteger steps = new AtomicInteger();
  private final Set<Integer> starterPorts = new HashSet<>();

  /** {@code folder} takes the steps' host files. */
  public SrunCommand(GangOrder gang, TaskLayout layout, Path folder) {
    this.gang = gang;
    this.layout = layout;
    this.folder = folder;
    this.cores = new StepCoreAllocator(layout.cores());
  }

  public TaskPlan plan(List<String> arguments, ProcessContext caller)
      throws IOException, CommandUsageException, InterruptedException {
    SrunOptions options = SrunOptions.parse(arguments);
    Request request = request(options);
    Optional<Path> starter =
        request.tasks() == 1 || options.text("mpi").equals(Optional.of("none"))
            ? Optional.empty()
            : new MpiStarterFinder(caller).starterFor(options.program().get(0));
    var placed = new TaskLayout(layout.nodes(), cores.acquire(request), layout.cpusPerTask());
    Runnable release = () -> cores.release(request, placed.tasks());
    try {
      int step = steps.getAndIncrement();
      String text = new SrunTaskScript(options, placed, caller, step).prepare();
      return starter.isEmpty()
          ? new TaskPlan(direct(placed, text, caller), !options.has("input"), release)
          : underMpi(starter.get(), placed, new Task(0, text, false, caller), step, release);
    } catch (IOException | CommandUsageException | RuntimeException e) {
      release.run();
      throw e;
    }
  }

  private Request request(SrunOptions options) throws CommandUsageException {
    var hosts = new LinkedHashSet<Integer>();
    for (String name :
        options.text("nodelist").map(list -> List.of(list.split(",", -1))).orElse(List.of())) {
      hosts.add(new GangHostNames(gang.members()).indexOf(name));
    }
    int nodes = options.number("nodes", 1).orElse(hosts.size());
    if (hosts.isEmpty()) {
      OptionalInt first = options.number("relative", 0);
      int end = first.isPresent() && nodes > 0 ? first.getAsInt() + nodes : Integer.MAX_VALUE;
      IntStream.range(first.orElse(0), Math.min(end, layout.nodes().size())).forEach(hosts::add);
    }
    int cpus = options.number("cpus-per-task", 1).orElse(layout.cpusPerTask());
    OptionalInt tasks = options.number("ntasks", 1);
    var asked =
        new Request(
            tasks.orElse(1),
            List.copyOf(hosts),
            nodes,
            options.number("ntasks-per-node", 1).orElse(Integer.MAX_VALUE),
            options.has("overcommit") ? 0 : cpus,
            options.has("overlap") || options.has("oversubscribe"));
    return tasks.isPresent() ? asked : asked.withTasksThatFit(layout);
  }

  private static List<Task> direct(TaskLayout placed, String text, ProcessContext caller) {
    var tasks = new ArrayList<Task>();
    for (String node : placed.nodeOfEachTask()) {
      String numbered = "export SLURM_PROCID=" + tasks.size() + "\n" + text;
      tasks.add(new Task(placed.nodes().indexOf(node), numbered, false, caller));
    }
    return tasks;
  }

  /** The tasks' text travels in a variable, because MPI gives some words a meaning. */
  private TaskPlan underMpi(Path starter, TaskLayout placed, Task each, int step, Runnable release)
      throws IOException {
    Path hosts = Files.write(folder.resolve("step-" + step), placed.nodeOfEachTask());
    // Hydra never ends the input of any rank but the first.
    String numbered =
        "export SLURM_PROCID=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}\n[ $SLURM_PROCID = 0 ] || exec </dev/null\n"
            + each.text();
    var text = new StringBuilder("export NIGHTGRID_TASK=" + quote(numbered) + "\n");
    OptionalInt port = reserveStarterPort();
    port.ifPresent(
        number ->
            ScriptMpiSettings.daemonPorts(Integer.toString(number))
                .forEach((name, value) -> text.append("export %s=%s\n".formatted(name, value))));
    text.append(
        "exec %s -machinefile %s -n %d \"$BASH\" -c 'eval \"$NIGHTGRID_TASK\"' srun"
            .formatted(quote(ByteText.of(starter)), quote(ByteText.of(hosts)), placed.total()));
    return new TaskPlan(
        List.of(new Task(0, text.toString(), false, each.caller())),
        true,
        () -> {
          port.ifPresent(this::releaseStarterPort);
          release.run();
        });
  }

  /** Steps that run at the same time need a port each. */
  private synchronized OptionalInt reserveStarterPort() throws IOException {
    GangOrder.PortRange ports = gang.mpiPorts();
    if (ports == null) {
      return OptionalInt.empty();
    }
    int port = FreePortFinder.anyUnused(ports, starterPorts);
    starterPorts.add(port);
    return OptionalInt.of(port);
  }

  private synchronized void releaseStarterPort(int port) {
    starterPorts.remove(port);
  }
}
