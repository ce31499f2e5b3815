package io.nightgrid.launcher.attempt;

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
import io.nightgrid.launcher.dialect.custom.CustomSolver;
import io.nightgrid.launcher.gang.Message;
import io.nightgrid.launcher.gang.Worker;
import io.nightgrid.launcher.mpi.LocalRanks;
import io.nightgrid.launcher.mpi.OwnCommand;
import io.nightgrid.launcher.mpi.Processes;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.launcher.store.JobStorage;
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
final class Host implements Worker {
  private final RunOrder order;
  private final Path scratch;
  private final Processes processes;
  private final InputPath input;
  private final Path root;
  private final Path jobFolder;
  private final Path workDir;
  private final JobStorage storage;
  private final Optional<CustomSolver> custom;
  private final Dialect dialect;
  private final RunDirectory directory;
  private @Nullable LocalRanks ranks;
  private volatile @Nullable Cut cut;

  Host(RunOrder order, Path scratch, Processes processes) throws JobException {
    this.order = order;
    this.scratch = scratch;
    this.processes = processes;
    this.input = InputPath.parse(order.job().input());
    this.root = scratch.resolve("run").resolve(Dialect.runFolder(order));
    this.jobFolder = root.resolve(Dialect.jobFolder(order));
    this.workDir = jobFolder.resolve(input.folder());
    this.storage = JobStorage.of(order.job());
    CustomDialectOrder declared = order.job().command() == null ? order.solver().custom() : null;
    this.custom =
        declared == null
            ? Optional.empty()
            : Optional.of(
                new CustomSolver(
                    order,
                    declared,
                    scratch,
                    workDir,
                    new OwnCommand(order, scratch, input.name())));
    this.dialect = custom.isPresent() ? custom.get() : Dialect.of(order, root);
    this.directory = new RunDirectory(root, workDir, Seat.of(order), dialect.dumps());
  }

  @Override
  public Message handle(Message request)
      throws IOException, JobException, DamagedException, InterruptedException {
    if (request instanceof Message.Inspect) {
      return new Message.Build(build());
    } else if (request instanceof Message.Prepare prepare) {
      prepare(prepare.checkpoint());
      return new Message.Done();
    } else if (request instanceof Message.Borrow borrow) {
      borrow(borrow.source());
      return new Message.Done();
    } else if (request instanceof Message.CutAt at) {
      return new Message.Whole(cut(at.dump()));
    } else if (request instanceof Message.Upload upload) {
      return new Message.Uploaded(upload(upload));
    } else if (request instanceof Message.Survey) {
      return new Message.Surveyed(dialect.dumps().orElseThrow().survey());
    } else if (request instanceof Message.Discard) {
      directory.discard();
      return new Message.Done();
    } else if (request instanceof Message.ReadNotes) {
      return new Message.Notes(Log.takeNotes());
    }
    return handleForRanks(request);
  }

  private Message handleForRanks(Message request)
      throws IOException, JobException, InterruptedException {
    if (request instanceof Message.RunDaemon daemon) {
      return new Message.Exited(ranks().runDaemon(daemon.command()));
    } else if (request instanceof Message.ProbeRanks probe) {
      return new Message.Ready(ranks().canTake(probe.request()));
    } else if (request instanceof Message.AskRanks ask) {
      dialect.dumps().orElseThrow().ranksAsked();
      ranks().ask(ask.request(), workDir);
      return new Message.Done();
    } else if (request instanceof Message.Resume resume) {
      install(resume.dump());
      return new Message.Done();
    } else if (request instanceof Message.ReadLogs) {
      checkRoom();
      dialect.collect();
      return new Message.Complaints(dialect.complaints());
    } else if (request instanceof Message.Halt) {
      return new Message.Ranks(ranks().halt());
    }
    throw new IllegalArgumentException("This is no request: " + request);
  }

  /** Readies the ranks. What the dialect changes in an input for that is no result. */
  private void install(@Nullable Dump from) throws IOException, JobException {
    directory.adjustInputs(() -> ranks().install(workDir, dialect.prepare(from)));
  }

  private String build() throws IOException, JobException {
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
    Store store = open();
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
    install(checkpoint == null ? null : checkpoint.dump());
  }

  private InputFormat inputFormat() {
    return SolverCapabilities.of(order.solver()).inputFormat();
  }

  /** The inputs are those of this job's own submission, so that an edit to them reaches it. */
  private void borrow(Manifest source) throws IOException, JobException, DamagedException {
    open();
    Restart restart = restart().orElseThrow();
    History.checkHolds(restart.store(), source.number());
    directory.stage(
        () -> {
          storage.inputs().copyTo(jobFolder, inputFormat());
          dialect.stageRestart(restart.deckIn(jobFolder));
        });
    directory.add(source.snapshot(), restart.store());
    install(source.dump());
  }

  private boolean cut(@Nullable Dump dump) throws IOException {
    if (dump != null) {
      checkRoom();
    }
    cut = directory.cut(dump).orElse(null);
    return cut != null;
  }

  private Snapshot upload(Message.Upload request) throws IOException {
    return Objects.requireNonNull(cut)
        .uploadBesideJournal(store(), request.number(), request.base());
  }

  /** Looked up only when needed: a job that has finished can do without its solver. */
  synchronized LocalRanks ranks() throws JobException {
    if (ranks == null) {
      ranks = new LocalRanks(order, scratch, input.name(), processes);
    }
    return ranks;
  }

  /** Opens the job's store. Nothing is made in a folder that only has the name of the job's. */
  Store open() throws IOException, JobException {
    if (order.job().knownCheckpoint() > 0) {
      History.checkHolds(store(), order.job().knownCheckpoint());
    }
    return storage.open();
  }

  /** Returns the job's store, once it has been opened. */
  Store store() {
    return storage.storeOf(order.job().uid());
  }

  void checkRoom() throws IOException {
    Scratch.checkRoom(scratch, order.member().ranks());
  }

  Optional<Restart> restart() {
    return Restart.of(order.job(), storage);
  }

  /** Returns the dumps of the job that this one restarts, newest first. */
  List<Manifest> dumpsOf(Restart restart, Setup setup) throws IOException, JobException {
    if (dialect.dumps().isEmpty()
        || SolverCapabilities.of(order.solver()).inputFormat() == InputFormat.OTHER) {
      throw new JobException(
          "Solver %s has the dialect %s, which takes no dumps of another job. Remove spec.restartFrom."
              .formatted(order.solver().name(), order.solver().dialect()));
    }
    return restart.dumps(setup, root.relativize(workDir));
  }

  /** Returns all hosts' outputs as they would lie in this host's working directory. */
  Snapshot gather(Manifest manifest) {
    return Results.gathered(manifest.snapshot(), Dialect.jobFolder(order), input.folder());
  }

  /** Replaces the solver's run directory with the job's inputs and the gathered results. */
  RunDirectory layOut(Snapshot results) throws IOException, JobException, DamagedException {
    var whole = new RunDirectory(root, workDir, Seat.of(order), Optional.empty());
    whole.stage(() -> storage.inputs().copyTo(jobFolder, inputFormat()));
    whole.add(results, store());
    return whole;
  }

  /** Replaces the solver's run directory with the files that all hosts have in a checkpoint. */
  RunDirectory restoreWhole(Manifest checkpoint) throws IOException, DamagedException {
    var everyRank = new Seat(order.job().attempt(), 0, 0, order.gang().ranks());
    var whole = new RunDirectory(root, workDir, everyRank, Optional.empty());
    whole.resume(checkpoint, store());
    return whole;
  }

  /** Returns the dialect, if the Solver declares it. */
  Optional<CustomSolver> custom() {
    return custom;
  }

  OwnCommand ownCommand() {
    return new OwnCommand(order, scratch, input.name());
  }

  /** On the leader: makes a committed manifest's outputs the job's results. */
  void publish(Manifest manifest, JobStorage.Standing standing) throws IOException {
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

  RunOrder order() {
    return order;
  }

  Path workDir() {
    return workDir;
  }

  JobStorage storage() {
    return storage;
  }

  Dialect dialect() {
    return dialect;
  }
}
