package io.nightgrid.launcher.mpi;

import io.nightgrid.launcher.dialect.OutputFiles;
import io.nightgrid.launcher.dialect.RankCheckpointRequest;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.gang.GangCoordinator;
import io.nightgrid.launcher.gang.GangInterface;
import io.nightgrid.launcher.process.CappedLogFile;
import io.nightgrid.launcher.process.ChildProcessTracker;
import io.nightgrid.launcher.process.JobEnvironment;
import io.nightgrid.launcher.process.OutputSink;
import io.nightgrid.launcher.process.ProcessOutputRelay;
import io.nightgrid.launcher.process.RankProcessTable;
import io.nightgrid.launcher.process.SharedLibraries;
import io.nightgrid.launcher.process.SolverProgramFinder;
import io.nightgrid.launcher.process.TaskProcessTable;
import io.nightgrid.launcher.process.UserOutputFile;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.launcher.task.Task;
import io.nightgrid.launcher.task.TaskCommands;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One host's part in running the solver: its ranks, and the MPI process that starts them. */
public final class LocalRankManager {
  private static final Path DEV_NULL = Path.of("/dev/null");

  private final RunOrder order;
  private final Path scratch;
  private final Path workDir;
  private final ChildProcessTracker processes;
  private final JobEnvironment environment;
  private final RankStartScript script;
  private final Path executable;
  private final SolverProgramFinder programs;
  private final RankProcessTable running;
  private final TaskProcessTable tasks;
  private volatile boolean signaledAll;
  private volatile boolean halted;
  private volatile boolean gangHasFabric;
  private volatile GangOrder gang;
  private volatile @Nullable MpiFlavor mpi;
  private volatile Map<String, String> mpiVariables = Map.of();

  public LocalRankManager(RunOrder order, RunDirectoryLayout layout, ChildProcessTracker processes)
      throws IOException, JobSetupException {
    this.order = order;
    this.scratch = layout.scratch();
    this.workDir = layout.workDir();
    this.processes = processes;
    this.environment = JobEnvironment.of(order, System.getenv(), scratch, layout.input().name());
    this.script = new RankStartScript(scratch.resolve("ranks"));
    this.running = new RankProcessTable(scratch);
    this.tasks = new TaskProcessTable(scratch, processes);
    SolverOrder solver = order.solver();
    this.programs =
        new SolverProgramFinder(solver.name(), environment.base().getOrDefault("PATH", ""));
    this.executable = programs.find(solver.executable(), Missing.SOLVER);
    this.gang = order.gang();
    useAddresses(gang);
    if (mpi != null) {
      mpi.check(this::outputOf);
    }
  }

  /** On the leader, before the start: takes the addresses that the hosts themselves have given. */
  public void useAddresses(GangOrder located) throws IOException, JobSetupException {
    gang = located;
    SolverOrder.Mpi wanted = order.solver().mpi();
    mpi = wanted == null ? null : MpiFlavor.of(wanted, located, programs);
  }

  public boolean hasFabric() throws IOException {
    return RankPlacement.hasFabric(Path.of("/"), environment.base());
  }

  /** To be called on all hosts or on none, since their ranks must choose the same network. */
  public void useFabric() {
    gangHasFabric = true;
  }

  public Path executable() {
    return executable;
  }

  /** Makes sure that the executable would load, once the job's own files are in place. */
  public void checkLibraries() throws IOException {
    var variables = new TreeMap<>(environment.base());
    variables.putAll(environment.ranks());
    var missing = new ArrayList<>(SharedLibraries.of(executable, workDir, variables).missing());
    if (!missing.isEmpty() && mpi != null) {
      // An MPI's starter adds its own libraries to the ranks' search path.
      missing.removeAll(SharedLibraries.namesBeside(mpi.starter()));
    }
    if (!missing.isEmpty()) {
      // A job that has broken its own search path must not take the host from the Solver's other
      // jobs.
      boolean hasOwnPath = environment.ranks().containsKey("LD_LIBRARY_PATH");
      throw new HostFaultException(
          hasOwnPath ? Missing.JOB_FILE : Missing.SOLVER,
          "%s needs %s, which the loader doesn't find. Install that on every host, or set LD_LIBRARY_PATH in the env of Solver %s."
              .formatted(executable, String.join(", ", missing), order.solver().name()));
    }
  }

  /** Writes the scripts and settings with which this host's ranks will start. */
  public void install(List<String> arguments) throws IOException, JobSetupException {
    Path home = Files.createDirectories(JobEnvironment.home(scratch));
    Files.createDirectories(JobEnvironment.tmp(scratch));
    Map<Integer, String> cores = Map.of();
    if (mpi != null) {
      var variables = new TreeMap<>(environment.base());
      variables.putAll(environment.ranks());
      RankPlacement placement = RankPlacement.of(order, variables, gangHasFabric);
      mpiVariables = mpi.configure(home, networkInterface(), placement);
      cores = placement.cores();
    }
    var command = new ArrayList<>(arguments);
    command.add(0, executable.toString());
    script.install(
        workDir, environment.ranks(), command, mpi == null ? null : mpi.rankVariable(), cores);
    signaledAll = false;
    halted = false;
  }

  /** On the leader, once: lets MPI and the job's own commands start tasks on every host. */
  public void startRemoteShell(GangCoordinator hosts, Optional<TaskCommands> commands)
      throws IOException, InterruptedException {
    Files.createDirectories(MpiRemoteShell.folderIn(scratch));
    if (mpi != null || commands.isPresent()) {
      MpiRemoteShell.start(scratch, hosts, gang, commands);
    }
  }

  /** On the leader: starts the ranks of all hosts. A stream with no file is appended to the log. */
  public RunningSolver start(OutputFiles files, Path log, Consumer<String> observer)
      throws IOException {
    Path folder = MpiRemoteShell.folderIn(scratch);
    var command = new ArrayList<>(RankStartScript.COMMAND);
    if (mpi != null) {
      command.addAll(0, mpi.launchCommand(folder, this::outputOf));
    }
    boolean merged = Objects.equals(files.stdout(), files.stderr());
    var builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(merged);
    if (DEV_NULL.equals(files.stdout())) {
      builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
    }
    if (DEV_NULL.equals(files.stderr())) {
      builder.redirectError(ProcessBuilder.Redirect.DISCARD);
    }
    OutputSink output = sinkFor(files.stdout(), log);
    OutputSink errors = merged ? null : sinkFor(files.stderr(), log);
    Process process = processes.start(builder, environment.baseOver(mpiVariables));
    var relays =
        new ArrayList<>(
            List.of(ProcessOutputRelay.start(process.getInputStream(), output, observer)));
    if (errors != null) {
      relays.add(ProcessOutputRelay.start(process.getErrorStream(), errors, observer));
    }
    return new RunningSolver(process, mpi == null ? 1 : order.gang().ranks(), relays);
  }

  private OutputSink sinkFor(@Nullable Path file, Path log) throws IOException {
    return file == null ? new CappedLogFile(log) : new UserOutputFile(file);
  }

  /** Starts an MPI daemon of the solver, or a task of the job's own commands. */
  public void startTask(long id, Task task, Optional<TaskCommands> commands) throws IOException {
    if (halted) {
      throw new IOException("The solver has ended, so nothing more is started.");
    }
    ProcessContext caller = task.caller();
    var variables = new TreeMap<>(environment.baseOver(mpiVariables));
    if (caller == null) {
      tasks.start(
          id,
          mpi == null ? task.text() : mpi.adaptDaemonCommand(task.text(), networkInterface()),
          variables);
    } else {
      // The caller's variables take the place of the host's, so that one that it has unset stays
      // so.
      variables
          .keySet()
          .removeIf(name -> !name.equals("PATH") && !JobEnvironment.identifiesPod(name));
      tasks.start(id, commands.orElseThrow().script(task, caller), variables);
    }
  }

  public TaskProcessTable tasks() {
    return tasks;
  }

  private String networkInterface() throws IOException {
    return GangInterface.nameOn(order.member());
  }

  private String outputOf(String... command) throws IOException {
    var program = new ProcessBuilder(command).redirectErrorStream(true);
    try (var output = processes.start(program, environment.base()).getInputStream()) {
      return new String(output.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  public boolean canTakeRequest(RankCheckpointRequest request) {
    String signal = request.signal();
    int ranks = mpi != null ? order.member().ranks() : order.isLeader() ? 1 : 0;
    return signal == null || !request.needsHandler() || running.ranksCatching(signal) >= ranks;
  }

  public void requestCheckpoint(RankCheckpointRequest request) throws IOException {
    script.markAsked();
    if (request.file() != null) {
      Files.writeString(workDir.resolve(request.file()), "");
    }
    if (request.signal() != null) {
      signaledAll = request.everyProcess();
      running.signal(request.signal(), request.everyProcess());
    }
  }

  /** Ends every process of the job on this host, and returns the ranks that had ended before. */
  public List<SolverExit.Rank> halt() throws IOException, InterruptedException {
    halted = true;
    // The signal may have ended a script at once, while the program below it is still saving.
    boolean cutShort = signaledAll && !awaitGone(order.checkpoint().slotLength().dividedBy(2));
    List<SolverExit.Rank> ended = script.ended(order.member().node());
    processes.killStarted();
    return cutShort ? ended.stream().map(SolverExit.Rank::asKilled).toList() : ended;
  }

  private boolean awaitGone(Duration timeout) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!running.areGone()) {
      if (System.nanoTime() - deadline > 0) {
        PodLog.note("A process was still running half a slot after the signal, and was killed.");
        return false;
      }
      Thread.sleep(100);
    }
    return true;
  }
}
