package io.nightgrid.launcher.mpi;

import io.nightgrid.launcher.dialect.RankCheckpointRequest;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.process.ChildProcessTracker;
import io.nightgrid.launcher.process.JobEnvironment;
import io.nightgrid.launcher.process.JobUmask;
import io.nightgrid.launcher.process.ProcessOutputRelay;
import io.nightgrid.launcher.process.RankProcessTable;
import io.nightgrid.launcher.process.SharedLibraries;
import io.nightgrid.launcher.process.SolverProgramFinder;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One host's part in running the solver: its ranks, and the MPI process that starts them. */
public final class LocalRankManager {
  private final RunOrder order;
  private final Path scratch;
  private final Path workDir;
  private final ChildProcessTracker processes;
  private final JobEnvironment environment;
  private final RankStartScript script;
  private final Path executable;
  private final SolverProgramFinder programs;
  private final RankProcessTable running;
  private final JobUmask umask;
  private volatile boolean signaledAll;
  private volatile boolean halted;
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
    this.umask = JobUmask.of(order.job());
    this.script = new RankStartScript(scratch.resolve("ranks"), umask.command());
    this.running = new RankProcessTable(scratch);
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
      throw new HostFaultException(
          Missing.SOLVER,
          "%s needs %s, which the loader doesn't find. Install that on every host, or set LD_LIBRARY_PATH in the env of Solver %s."
              .formatted(executable, String.join(", ", missing), order.solver().name()));
    }
  }

  /** Writes the scripts and settings with which this host's ranks will start. */
  public void install(List<String> arguments) throws IOException, JobSetupException {
    Path home = Files.createDirectories(JobEnvironment.home(scratch));
    Files.createDirectories(JobEnvironment.tmp(scratch));
    if (mpi != null) {
      mpiVariables = mpi.configure(home, networkInterface());
    }
    var command = new ArrayList<>(arguments);
    command.add(0, executable.toString());
    script.install(workDir, environment.ranks(), command, mpi == null ? null : mpi.rankVariable());
    signaledAll = false;
    halted = false;
  }

  /** On the leader: starts the ranks of all hosts, and appends their output to the log. */
  public RunningSolver start(
      MpiRemoteShell.RemoteExecutor remote, Path log, Consumer<String> observer)
      throws IOException, JobSetupException {
    Path folder = scratch.resolve("remote-shell");
    var shell = new MpiRemoteShell(folder, remote);
    shell.install(gang);
    var command = new ArrayList<>(RankStartScript.COMMAND);
    if (mpi != null) {
      command.addAll(0, mpi.launchCommand(folder, this::outputOf));
    }
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    Process process = processes.start(builder, environment.baseOver(mpiVariables));
    var output = ProcessOutputRelay.start(process.getInputStream(), umask.touch(log), observer);
    return new RunningSolver(process, mpi == null ? 1 : order.gang().ranks(), output, shell);
  }

  /** Runs the daemon that {@code mpirun} asked for, and returns its exit status. */
  public int runDaemon(String command) throws IOException, InterruptedException {
    if (halted) {
      throw new IOException("The solver has ended, so nothing more is started.");
    }
    String fitted = mpi == null ? command : mpi.adaptDaemonCommand(command, networkInterface());
    var shell = new ProcessBuilder("/bin/sh", "-c", fitted).directory(scratch.toFile());
    return processes.start(shell.inheritIO(), environment.baseOver(mpiVariables)).waitFor();
  }

  /** Returns the interface for MPI. A desktop has others that reach no peer: VPNs and bridges. */
  private String networkInterface() throws IOException {
    String address = order.member().address();
    InetAddress own = InetAddress.getByName(address);
    // Loopback answers to a whole network, and lists only one address of it.
    InetAddress listed = own.isLoopbackAddress() ? InetAddress.getLoopbackAddress() : own;
    NetworkInterface found = NetworkInterface.getByInetAddress(listed);
    if (found == null) {
      throw new IOException(
          "No network interface has the address %s, which the Node reports.".formatted(address));
    }
    return found.getName();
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
