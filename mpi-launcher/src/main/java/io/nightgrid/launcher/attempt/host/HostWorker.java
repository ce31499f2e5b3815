package io.nightgrid.launcher.attempt.host;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.checkpoint.Cut;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.Results;
import io.nightgrid.launcher.checkpoint.RunDirectory;
import io.nightgrid.launcher.checkpoint.Seat;
import io.nightgrid.launcher.checkpoint.Setup;
import io.nightgrid.launcher.checkpoint.Snapshot;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.custom.CustomSolverDialect;
import io.nightgrid.launcher.gang.GangMessage;
import io.nightgrid.launcher.gang.GangRequestHandler;
import io.nightgrid.launcher.mpi.LocalRankManager;
import io.nightgrid.launcher.process.ChildProcessTracker;
import io.nightgrid.launcher.process.StepCommandRunner;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.launcher.store.JobStorage;
import io.nightgrid.launcher.store.JobStorageFactory;
import io.nightgrid.launcher.store.NewestOutputsCheck;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.protocol.order.CustomDialectOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What every member of the gang does on its own host, when the leader asks. */
public final class HostWorker implements GangRequestHandler {
  private final RunOrder order;
  private final Path scratch;
  private final ChildProcessTracker processes;
  private final InputPath input;
  private final Path root;
  private final Path jobFolder;
  private final Path workDir;
  private final JobStorage storage;
  private final Optional<CustomSolverDialect> custom;
  private final Dialect dialect;
  private final RunDirectory directory;
  private @Nullable LocalRankManager ranks;
  private volatile @Nullable Cut capture;

  public HostWorker(RunOrder order, Path scratch, ChildProcessTracker processes)
      throws JobException {
    this.order = order;
    this.scratch = scratch;
    this.processes = processes;
    this.input = InputPath.parse(order.job().input());
    this.root = scratch.resolve("run").resolve(Dialect.runFolder(order));
    this.jobFolder = root.resolve(Dialect.jobFolder(order));
    this.workDir = jobFolder.resolve(input.folder());
    this.storage = JobStorageFactory.forJob(order.job());
    CustomDialectOrder declared = order.job().command() == null ? order.solver().custom() : null;
    this.custom =
        declared == null
            ? Optional.empty()
            : Optional.of(
                new CustomSolverDialect(
                    order,
                    declared,
                    scratch,
                    workDir,
                    new StepCommandRunner(order, scratch, input.name())));
    this.dialect = custom.isPresent() ? custom.get() : Dialect.of(order, root);
    this.directory = new RunDirectory(root, workDir, Seat.of(order), dialect.dumps());
  }

  @Override
  public GangMessage handle(GangMessage request)
      throws IOException, JobException, DamagedException, InterruptedException {
    if (request instanceof GangMessage.IdentifyBuild) {
      return new GangMessage.Build(solverBuildId());
    } else if (request instanceof GangMessage.Prepare prepare) {
      prepare(prepare.checkpoint());
      return new GangMessage.Done();
    } else if (request instanceof GangMessage.RestoreFromOtherJob borrow) {
      restoreFromOtherJob(borrow.source());
      return new GangMessage.Done();
    } else if (request instanceof GangMessage.Capture at) {
      return new GangMessage.Captured(capture(at.dump()));
    } else if (request instanceof GangMessage.Upload upload) {
      return new GangMessage.Uploaded(upload(upload));
    } else if (request instanceof GangMessage.ListDumpFiles) {
      return new GangMessage.DumpFiles(dialect.dumps().orElseThrow().listDumpFiles());
    } else if (request instanceof GangMessage.Discard) {
      directory.discard();
      return new GangMessage.Done();
    } else if (request instanceof GangMessage.ReadNotes) {
      return new GangMessage.Notes(Log.takeNotes());
    }
    return handleForRanks(request);
  }

  private GangMessage handleForRanks(GangMessage request)
      throws IOException, JobException, InterruptedException {
    if (request instanceof GangMessage.RunDaemon daemon) {
      return new GangMessage.Exited(ranks().runDaemon(daemon.command()));
    } else if (request instanceof GangMessage.ProbeRanks probe) {
      return new GangMessage.Ready(ranks().canTakeRequest(probe.request()));
    } else if (request instanceof GangMessage.AskRanks ask) {
      dialect.dumps().orElseThrow().onRanksRequested();
      ranks().requestCheckpoint(ask.request(), workDir);
      return new GangMessage.Done();
    } else if (request instanceof GangMessage.Resume resume) {
      prepareRanks(resume.dump());
      return new GangMessage.Done();
    } else if (request instanceof GangMessage.ReadLogs) {
      checkScratchSpace();
      dialect.collectOutputs();
      return new GangMessage.RankErrors(dialect.rankErrors());
    } else if (request instanceof GangMessage.Halt) {
      return new GangMessage.Halted(ranks().halt());
    }
    throw new IllegalArgumentException("This is no request: " + request);
  }

  /** Readies the ranks. What the dialect changes in an input for that is no result. */
  private void prepareRanks(@Nullable Dump from) throws IOException, JobException {
    directory.adjustInputs(() -> ranks().install(workDir, dialect.prepare(from)));
  }

  private String solverBuildId() throws IOException, JobException {
    Path executable = ranks().executable();
    // With no checkpoint to resume from, builds may differ.
    if (!SolverCapabilities.of(order.solver()).checkpoints() || dialect.dumps().isEmpty()) {
      return "any";
    }
    var id = new StringJoiner("+").add(idOf(executable));
    for (Path library : dialect.libraries(executable)) {
      id.add(library.getFileName() + ":" + idOf(library));
    }
    return id.toString();
  }

  private static String idOf(Path file) throws IOException {
    Digest digest = Digest.of(file);
    return digest.crc32c() + "-" + digest.size();
  }

  private void prepare(@Nullable Manifest checkpoint)
      throws IOException, JobException, DamagedException {
    // Opened in either case, so that a host that can't reach the store is found out now.
    Store store = openStore();
    if (checkpoint == null) {
      directory.stage(
          () -> {
            storage.inputs().copyTo(jobFolder, inputFormat());
            dialect.stage();
          });
    } else {
      // LAMMPS resumes by reading its input again, and with it the files that lie elsewhere.
      if (inputFormat() == InputFormat.LAMMPS) {
        storage.inputs().checkReadInPlace();
      }
      directory.resume(checkpoint, store);
    }
    prepareRanks(checkpoint == null ? null : checkpoint.dump());
  }

  private InputFormat inputFormat() {
    return SolverCapabilities.of(order.solver()).inputFormat();
  }

  /** The inputs are those of this job's own submission, so that an edit to them reaches it. */
  private void restoreFromOtherJob(Manifest source)
      throws IOException, JobException, DamagedException {
    openStore();
    RestartFromSource restart = restartSource().orElseThrow();
    History.checkHolds(restart.store(), source.number());
    directory.stage(
        () -> {
          storage.inputs().copyTo(jobFolder, inputFormat());
          dialect.stageRestart(restart.deckIn(jobFolder));
        });
    directory.add(source.snapshot(), restart.store());
    prepareRanks(source.dump());
  }

  private boolean capture(@Nullable Dump dump) throws IOException {
    if (dump != null) {
      checkScratchSpace();
    }
    capture = directory.cut(dump).orElse(null);
    return capture != null;
  }

  private Snapshot upload(GangMessage.Upload request) throws IOException {
    return Objects.requireNonNull(capture)
        .uploadBesideJournal(store(), request.number(), request.base());
  }

  /** Looked up only when needed: a job that has finished can do without its solver. */
  public synchronized LocalRankManager ranks() throws JobException {
    if (ranks == null) {
      ranks = new LocalRankManager(order, scratch, input.name(), processes);
    }
    return ranks;
  }

  /** Opens the job's store. Nothing is made in a folder that only has the name of the job's. */
  public Store openStore() throws IOException, JobException {
    if (order.job().knownCheckpoint() > 0) {
      History.checkHolds(store(), order.job().knownCheckpoint());
    }
    return storage.open();
  }

  /** Returns the job's store, once it has been opened. */
  public Store store() {
    return storage.storeOf(order.job().uid());
  }

  public void checkScratchSpace() throws IOException {
    ScratchSpaceCheck.checkNotFull(scratch, order.member().ranks());
  }

  public Optional<RestartFromSource> restartSource() {
    return RestartFromSource.of(order.job(), storage);
  }

  /** Returns the dumps of the job that this one restarts, newest first. */
  public List<Manifest> restartDumps(RestartFromSource restart, Setup setup)
      throws IOException, JobException {
    if (dialect.dumps().isEmpty()
        || SolverCapabilities.of(order.solver()).inputFormat() == InputFormat.OTHER) {
      throw new JobException(
          "Solver %s has the dialect %s, which takes no dumps of another job. Remove spec.restartFrom."
              .formatted(order.solver().name(), order.solver().dialect()));
    }
    return restart.dumps(setup, root.relativize(workDir));
  }

  /** Returns all hosts' outputs as they would lie in this host's working directory. */
  public Snapshot gatheredResults(Manifest manifest) {
    return Results.gathered(manifest.snapshot(), Dialect.jobFolder(order), input.folder());
  }

  /** Replaces the solver's run directory with the job's inputs and the gathered results. */
  public RunDirectory restoreForPostRun(Snapshot results)
      throws IOException, JobException, DamagedException {
    var whole = new RunDirectory(root, workDir, Seat.of(order), Optional.empty());
    whole.stage(() -> storage.inputs().copyTo(jobFolder, inputFormat()));
    whole.add(results, store());
    return whole;
  }

  /** Replaces the solver's run directory with the files that all hosts have in a checkpoint. */
  public RunDirectory restoreAllRanks(Manifest checkpoint) throws IOException, DamagedException {
    var everyRank = new Seat(order.job().attempt(), 0, 0, order.gang().ranks());
    var whole = new RunDirectory(root, workDir, everyRank, Optional.empty());
    whole.resume(checkpoint, store());
    return whole;
  }

  /** Returns the dialect, if the Solver declares it. */
  public Optional<CustomSolverDialect> custom() {
    return custom;
  }

  public StepCommandRunner newStepRunner() {
    return new StepCommandRunner(order, scratch, input.name());
  }

  /** On the leader: makes a committed manifest's outputs the job's results. */
  public void publish(Manifest manifest, NewestOutputsCheck standing) throws IOException {
    // A batch job's outputs go to its sender, who takes them for those of the whole run.
    if (order.job().command() != null && manifest.kind() == Manifest.Kind.CHECKPOINT) {
      return;
    }
    try {
      var all = Results.of(manifest.snapshot(), Dialect.jobFolder(order), input.folder());
      var rest = dialect.deliver(all, storage);
      if (all.isEmpty() || !rest.isEmpty()) {
        storage.publish(rest, manifest.snapshot().lineage(), standing);
      }
    } catch (IOException e) {
      throw new IOException(
          "The outputs are in the store, but could not be published: " + Disk.explain(e), e);
    }
  }

  public RunOrder order() {
    return order;
  }

  public Path workDir() {
    return workDir;
  }

  public JobStorage storage() {
    return storage;
  }

  public Dialect dialect() {
    return dialect;
  }
}
