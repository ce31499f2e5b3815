package io.nightgrid.launcher.dialect.batch;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.DumpProtocol.Frequency;
import io.nightgrid.launcher.dialect.OutputFiles;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.dialect.batch.BatchOutputFiles.Start;
import io.nightgrid.launcher.dialect.command.CommandDialect;
import io.nightgrid.launcher.dialect.command.SelfSavingDumpProtocol;
import io.nightgrid.launcher.task.TaskCommands;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Command dialect for a job with {@code spec.command}. The Solver is a shell, and gets a script
 * that starts the job's program on the first host.
 *
 * <p>The program works outside the run directory, so neither its proxy nor its temporary files are
 * ever saved. Its standard streams reach their files as they come. The files that it stages out go
 * by way of the store, after the commit, so an attempt that was cut off delivers none.
 */
public final class BatchDialect implements Dialect {
  private final RunOrder order;
  private final CommandOrder command;
  private final BatchFileLayout layout;
  private final Optional<SelfSavingDumpProtocol> dumps;
  private final TaskCommands tasks;
  private volatile boolean resumes;

  public BatchDialect(RunOrder order, CommandOrder command, Path root) throws JobSetupException {
    String folder = order.job().storage().path();
    if (folder == null || !order.job().input().isEmpty()) {
      throw new JobSetupException(
          "A job with spec.command names its own files. Give it spec.storage.path and no spec.input.");
    }
    if (!SolverCapabilities.of(order.solver()).runsOwnPrograms() || order.solver().mpi() != null) {
      throw new JobSetupException(
          ("Solver %s can't run spec.command. Name one of the Command dialect, with a shell as its"
                  + " executable and no mpi.")
              .formatted(order.solver().name()));
    }
    this.order = order;
    this.command = command;
    boolean savesItself = order.job().checkpointing().mode() == JobOrder.Checkpointing.Mode.SELF;
    this.layout =
        new BatchFileLayout(command, order.job().name(), Path.of(folder), root, savesItself);
    this.tasks = new BatchTaskCommands(order, layout);
    // State in the shared folder outlasts a kill by itself.
    var frequency = command.workingDirectory() == null ? Frequency.PERIODIC : Frequency.AT_STOP;
    String work = BatchFileLayout.WORK + "/";
    this.dumps = SelfSavingDumpProtocol.of(order.job(), frequency, path -> path.startsWith(work));
  }

  @Override
  public List<String> prepare(@Nullable SolverDump from) throws IOException, JobSetupException {
    dumps.ifPresent(SelfSavingDumpProtocol::reset);
    resumes = from != null;
    install();
    if (!order.isLeader()) {
      return List.of();
    }
    if (from == null) {
      new BatchFileStager(command, layout).stageIn();
    }
    if (command.proxy() != null && !Files.exists(layout.proxy())) {
      GridProxyMirror.start(layout.inFolder(command.proxy()), layout.proxy());
    }
    return List.of(new BatchStartScript(order, command, layout).write().toString());
  }

  /** Makes the folders and files that the program and its tasks find on every host. */
  private void install() throws IOException {
    Files.createDirectories(layout.launcherFolder(), UnixFileMode.atMost(UnixFileMode.OWNER_ALL));
    try {
      Files.createDirectories(layout.workDir());
    } catch (IOException e) {
      throw new HostFaultException(
          Missing.JOB_FILE,
          "The working directory %s can't be made. %s. Mount it on every host, or name another."
              .formatted(layout.workDir(), FileSystemUtil.describe(e)));
    }
    Files.write(
        layout.hostFile(), new BatchSystemVariables(order, layout).tasks().nodeOfEachTask());
    new BatchCommandInstaller(layout).install();
  }

  @Override
  public Optional<TaskCommands> taskCommands() {
    return Optional.of(tasks);
  }

  @Override
  public OutputFiles prepareOutputFiles(
      boolean begunBefore, @Nullable CheckpointReport rolledBackTo) throws IOException {
    Start start = begunBefore ? Start.REPEATED : Start.FIRST;
    // State in the shared folder is resumed from without a checkpoint.
    boolean goesOn =
        resumes || (begunBefore && dumps.isPresent() && command.workingDirectory() != null);
    CheckpointReport repeatsFrom = command.workingDirectory() == null ? rolledBackTo : null;
    return new BatchOutputFiles(order.job(), layout, repeatsFrom)
        .prepare(goesOn ? Start.RESUMED : start);
  }

  /** A working directory in scratch may have gone with an earlier attempt's host. */
  @Override
  public List<String> postRunCommand(List<String> words) throws IOException, JobSetupException {
    if (command.workingDirectory() == null) {
      return words;
    }
    install();
    Path script = new BatchStartScript(order, command, layout).writeForPostRun();
    return Stream.concat(Stream.of("/bin/sh", script.toString()), words.stream()).toList();
  }

  @Override
  public Optional<DumpProtocol> dumps() {
    return dumps.map(DumpProtocol.class::cast);
  }

  @Override
  public void collectOutputs() throws IOException {
    if (order.isLeader() && dumps.filter(SelfSavingDumpProtocol::wasSignaled).isEmpty()) {
      new BatchFileStager(command, layout).stageOut();
    }
  }

  @Override
  public List<ResultFile> deliver(
      List<ResultFile> results, ResultContentSource source, JobStorage storage) throws IOException {
    try {
      return new BatchOutputDelivery(storage.open(), source, layout).deliver(results);
    } catch (JobSetupException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public AttemptVerdict classifyExit(SolverExit exit) {
    AttemptVerdict verdict =
        dumps.flatMap(own -> own.classifyExit(exit)).orElse(CommandDialect.fromExitStatus(exit));
    Integer limit = command.timeLimitSeconds();
    return limit != null && exit.status() == BatchStartScript.TIMED_OUT
        ? verdict.withRemark(
            "That is the code for passing its time limit of %d s.".formatted(limit))
        : verdict;
  }
}
