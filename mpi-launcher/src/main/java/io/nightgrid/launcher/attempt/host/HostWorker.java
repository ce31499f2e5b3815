package io.nightgrid.launcher.attempt.host;

import static java.util.Objects.requireNonNull;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.factory.DialectFactory;
import io.nightgrid.launcher.gang.GangFileServer;
import io.nightgrid.launcher.gang.GangMessage;
import io.nightgrid.launcher.gang.GangRequestHandler;
import io.nightgrid.launcher.mpi.LocalRankManager;
import io.nightgrid.launcher.process.ChildProcessTracker;
import io.nightgrid.launcher.process.StepCommandRunner;
import io.nightgrid.launcher.process.TaskProcessTable;
import io.nightgrid.launcher.rundirectory.CheckpointCapture;
import io.nightgrid.launcher.rundirectory.DamagedCheckpointException;
import io.nightgrid.launcher.rundirectory.HostRankRange;
import io.nightgrid.launcher.rundirectory.LocalPieceIndex;
import io.nightgrid.launcher.rundirectory.ResultFileMapper;
import io.nightgrid.launcher.rundirectory.RunDirectory;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Carries out the leader's requests on this host, and owns the host's run directory and ranks. */
public final class HostWorker implements GangRequestHandler {
  private final RunOrder order;
  private final RunDirectoryLayout layout;
  private final ChildProcessTracker processes;
  private final JobStorage storage;
  private final Dialect dialect;
  private final RunDirectory directory;
  private final HostPrerequisiteCheck prerequisites;
  private final StoreProbe storeProbe = new StoreProbe();
  private final PeerDumpShares peerDumps;
  private final GangFileServer fileServer;
  private volatile @Nullable Thread uploader;
  private volatile LocalPieceIndex uploaded = new LocalPieceIndex();
  private @Nullable LocalRankManager ranks;
  private volatile @Nullable CheckpointCapture capture;

  public HostWorker(RunOrder order, Path scratch, ChildProcessTracker processes)
      throws JobSetupException {
    this.order = order;
    this.layout = RunDirectoryLayout.of(order, scratch);
    this.processes = processes;
    this.prerequisites = HostPrerequisiteCheck.of(order);
    this.storage = JobStorageFactory.forJob(order.job());
    this.dialect = DialectFactory.create(order, layout);
    this.directory = runDirectory(HostRankRange.of(order), dialect.dumps());
    int index = order.target().hostIndex();
    this.peerDumps = new PeerDumpShares(order.gang(), index, scratch.resolve("peer-dumps"));
    this.fileServer =
        new GangFileServer(
            order.gang(), index, key -> peerDumps.find(key).or(() -> uploaded.find(key)));
  }

  private RunDirectory runDirectory(HostRankRange hostRanks, Optional<DumpProtocol> dumps) {
    return new RunDirectory(layout.root(), workDir(), hostRanks, dumps);
  }

  @Override
  public GangMessage handle(GangMessage request)
      throws IOException, JobSetupException, DamagedCheckpointException, InterruptedException {
    if (request instanceof GangMessage.OpenStore) {
      prerequisites.find("the job's folder", this::openStore);
    } else if (request instanceof GangMessage.ProbeStore probe) {
      return new GangMessage.Ready(storeProbe.answersWithin(store(), probe.timeout()));
    } else if (request instanceof GangMessage.IdentifyBuild) {
      return new GangMessage.Build(solverBuildId());
    } else if (request instanceof GangMessage.Prepare prepare) {
      prepare(prepare.checkpoint());
      checkLibraries();
    } else if (request instanceof GangMessage.RestoreFromOtherJob restart) {
      restoreFromOtherJob(restart.source());
      checkLibraries();
    } else if (request instanceof GangMessage.CheckScratch) {
      checkScratchSpace();
    } else if (request instanceof GangMessage.ReadNotes) {
      return new GangMessage.Notes(PodLog.takeNotes());
    } else {
      return handleForCheckpoints(request);
    }
    return new GangMessage.Done();
  }

  private GangMessage handleForCheckpoints(GangMessage request)
      throws IOException, JobSetupException, InterruptedException {
    if (request instanceof GangMessage.ListDumpFiles) {
      return new GangMessage.DumpFiles(dialect.dumps().orElseThrow().listDumpFiles());
    } else if (request instanceof GangMessage.Capture at) {
      return new GangMessage.Captured(capture(at.dump()));
    } else if (request instanceof GangMessage.Upload upload) {
      return new GangMessage.Uploaded(
          upload(requireNonNull(capture), upload.number(), upload.base()));
    } else if (request instanceof GangMessage.UploadOutputs upload) {
      requireNonNull(capture).leaveDumpInScratch();
      StoredFileSet files = upload(requireNonNull(capture), upload.number(), upload.base());
      peerDumps.keepOwn(upload.number(), files, uploaded);
      return new GangMessage.Uploaded(files);
    } else if (request instanceof GangMessage.CopyPeersDump copy) {
      peerDumps.copyFromPeer(copy);
    } else if (request instanceof GangMessage.KeepDumps keep) {
      peerDumps.keepOnly(keep.numbers());
    } else if (request instanceof GangMessage.FlushDump) {
      flusher().flush(order.target().hostIndex());
    } else if (request instanceof GangMessage.ServeFiles) {
      return fileServer.start();
    } else if (request instanceof GangMessage.Discard) {
      directory.discardCapture();
    } else {
      return handleForRanks(request);
    }
    return new GangMessage.Done();
  }

  private GangMessage handleForRanks(GangMessage request)
      throws IOException, JobSetupException, InterruptedException {
    if (request instanceof GangMessage.ProbeRanks probe) {
      return new GangMessage.Ready(ranks().canTakeRequest(probe.request()));
    } else if (request instanceof GangMessage.AskRanks ask) {
      dialect.dumps().orElseThrow().onRanksRequested();
      ranks().requestCheckpoint(ask.request());
    } else if (request instanceof GangMessage.ProbeFabric) {
      return new GangMessage.Ready(ranks().hasFabric());
    } else if (request instanceof GangMessage.UseFabric) {
      ranks().useFabric();
    } else if (request instanceof GangMessage.Resume resume) {
      prepareRanks(resume.dump());
    } else if (request instanceof GangMessage.ReadLogs) {
      checkScratchSpace();
      dialect.collectOutputs();
      return new GangMessage.RankErrors(dialect.rankErrors());
    } else if (request instanceof GangMessage.Halt) {
      return new GangMessage.Halted(ranks().halt());
    } else {
      return handleForTasks(request);
    }
    return new GangMessage.Done();
  }

  private GangMessage handleForTasks(GangMessage request)
      throws IOException, JobSetupException, InterruptedException {
    TaskProcessTable tasks = ranks().tasks();
    if (request instanceof GangMessage.StartTask start) {
      ranks().startTask(start.id(), start.task(), dialect.taskCommands());
    } else if (request instanceof GangMessage.ReadTask read) {
      return new GangMessage.TaskOutput(tasks.read(read.id(), read.errors()));
    } else if (request instanceof GangMessage.WriteTask write) {
      tasks.write(write.id(), write.bytes());
    } else if (request instanceof GangMessage.SignalTask signal) {
      tasks.signal(signal.id(), signal.signal());
    } else if (request instanceof GangMessage.AwaitTask await) {
      return new GangMessage.Exited(tasks.awaitExit(await.id()));
    } else {
      throw new IllegalArgumentException("This is no request: " + request);
    }
    return new GangMessage.Done();
  }

  /** Prepares the ranks. An input that the dialect changes for that does not become a result. */
  private void prepareRanks(@Nullable SolverDump from) throws IOException, JobSetupException {
    directory.adjustInputs(() -> ranks().install(dialect.prepare(from)));
  }

  private void checkLibraries() throws IOException, JobSetupException, InterruptedException {
    prerequisites.find(
        "the solver's libraries",
        () -> {
          ranks().checkLibraries();
          return true;
        });
  }

  private String solverBuildId() throws IOException, JobSetupException, InterruptedException {
    Path executable = prerequisites.find("the solver's folder", this::ranks).executable();
    // With no checkpoint to resume from, builds may differ.
    if (!SolverCapabilities.of(order.solver()).checkpoints() || dialect.dumps().isEmpty()) {
      return "any";
    }
    var id = new StringJoiner("+").add(ContentDigest.of(executable).id());
    for (Path library : dialect.libraries(executable)) {
      id.add(library.getFileName() + ":" + ContentDigest.of(library).id());
    }
    return id.toString();
  }

  private void prepare(@Nullable CheckpointManifest checkpoint)
      throws IOException, JobSetupException, DamagedCheckpointException {
    if (checkpoint == null) {
      directory.stage(
          () -> {
            copyInputs();
            dialect.stage();
          });
    } else {
      // LAMMPS resumes by reading its input again, and with it the files that lie elsewhere.
      if (inputFormat() == InputFormat.LAMMPS) {
        storage.inputs().checkReadInPlace();
      }
      directory.resume(checkpoint, store());
    }
    prepareRanks(checkpoint == null ? null : checkpoint.dump());
  }

  private void copyInputs() throws IOException, JobSetupException {
    storage.inputs().copyTo(layout.root().resolve(layout.jobFolder()), inputFormat());
  }

  private InputFormat inputFormat() {
    return SolverCapabilities.of(order.solver()).inputFormat();
  }

  /** Stages this job's own inputs and not the other job's, so that an edit to them takes effect. */
  private void restoreFromOtherJob(CheckpointManifest source)
      throws IOException, JobSetupException, DamagedCheckpointException {
    RestartFromSource restart = restartSource().orElseThrow();
    ManifestHistory.requireManifest(restart.store(), source.number());
    directory.stage(
        () -> {
          copyInputs();
          dialect.stageRestart(restart.deckIn(layout.root().resolve(layout.jobFolder())));
        });
    directory.add(source.snapshot(), restart.store());
    prepareRanks(source.dump());
  }

  private boolean capture(@Nullable SolverDump dump) throws IOException {
    if (dump != null) {
      checkScratchSpace();
    }
    capture = directory.capture(dump).orElse(null);
    return capture != null;
  }

  /** Copies captured files to the store, and notes where their publication finds them here. */
  public StoredFileSet upload(CheckpointCapture files, int number, StoredFileSet base)
      throws IOException {
    uploaded = files.localPieces();
    uploader = Thread.currentThread();
    try {
      return files.uploadCheckingStore(store(), number, base);
    } finally {
      uploader = null;
    }
  }

  /** Once the attempt is over: begins to save the dump of a peer checkpoint, if one is held. */
  public CompletableFuture<?> flushPeerCheckpoint(Duration timeLeft) {
    Thread runningUpload = uploader;
    // Nobody will commit that upload, and it would take half of this host's link.
    if (runningUpload != null && !peerDumps.manifestNumbers().isEmpty()) {
      runningUpload.interrupt();
    }
    return DaemonThreads.call(
        "flush",
        () -> {
          flusher().flushAll(timeLeft);
          return true;
        });
  }

  private PeerDumpFlusher flusher() {
    return new PeerDumpFlusher(order, peerDumps, fileServer, store());
  }

  /** Looked up only when needed: a job that has finished can do without its solver. */
  public synchronized LocalRankManager ranks() throws IOException, JobSetupException {
    if (ranks == null) {
      ranks = new LocalRankManager(order, layout, processes);
    }
    return ranks;
  }

  /** Creates nothing in an empty mount point that has the path of the job's folder. */
  private JobStore openStore() throws IOException, JobSetupException {
    storage.checkFolder();
    if (order.job().knownCheckpoint() > 0) {
      ManifestHistory.requireManifest(store(), order.job().knownCheckpoint());
    }
    return storage.open();
  }

  /** Returns the job's store, once it has been opened. */
  public JobStore store() {
    return storage.storeOf(order.job().uid());
  }

  public void checkScratchSpace() throws IOException {
    ScratchSpaceCheck.checkNotFull(layout.scratch(), order.member().ranks());
  }

  public Optional<RestartFromSource> restartSource() {
    return Optional.ofNullable(order.job().restartFrom())
        .map(from -> new RestartFromSource(from, order.job(), storage));
  }

  public List<CheckpointManifest> restartDumps(RestartFromSource restart, SolverRunSetup setup)
      throws IOException, JobSetupException {
    if (dialect.dumps().isEmpty() || inputFormat() == InputFormat.OTHER) {
      throw new JobSetupException(
          "Solver %s has the dialect %s, which takes no dumps of another job. Remove spec.restartFrom."
              .formatted(order.solver().name(), order.solver().dialect()));
    }
    return restart.dumps(setup, layout.root().relativize(workDir()));
  }

  /** Returns all hosts' outputs as they would lie in this host's working directory. */
  public StoredFileSet gatheredResults(CheckpointManifest manifest) {
    return ResultFileMapper.gather(
        manifest.snapshot(), layout.jobFolder(), layout.input().folder());
  }

  /** Replaces the solver's run directory with the job's inputs and the gathered results. */
  public RunDirectory restoreForPostRun(StoredFileSet results)
      throws IOException, JobSetupException, DamagedCheckpointException {
    var whole = runDirectory(HostRankRange.of(order), Optional.empty());
    whole.stage(this::copyInputs);
    whole.add(results, store());
    return whole;
  }

  /** Replaces the solver's run directory with the files that all hosts have in a checkpoint. */
  public RunDirectory restoreAllRanks(CheckpointManifest checkpoint)
      throws IOException, DamagedCheckpointException {
    var everyRank = new HostRankRange(order.job().attempt(), 0, 0, order.gang().ranks());
    var whole = runDirectory(everyRank, Optional.empty());
    whole.resume(checkpoint, store());
    return whole;
  }

  public StepCommandRunner newStepRunner() {
    return new StepCommandRunner(order, layout);
  }

  /** On the leader: returns what makes committed outputs the job's results. */
  public GangResultsPublisher resultsPublisher() {
    return new GangResultsPublisher(order, layout, dialect, storage, uploaded);
  }

  public RunOrder order() {
    return order;
  }

  public Path workDir() {
    return layout.workDir();
  }

  /** Returns the solver's output over all attempts, which is saved like any other output. */
  public Path solverLog() {
    return workDir().resolve("nightgrid.log");
  }

  public JobStorage storage() {
    return storage;
  }

  public Dialect dialect() {
    return dialect;
  }
}
