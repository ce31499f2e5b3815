package io.nightgrid.bridge.run;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.JobAllocation;
import io.nightgrid.common.AtomicFiles;
import io.nightgrid.storage.backend.folder.FolderStoreCatalog;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.files.SparseOutputStream;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.results.ResultsLedger;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Brings a run's published results to the working directory, where a plain run leaves them. */
record OutputDelivery(JobAllocation allocation, Path recordFile) {
  /** The solver's output, which has gone to standard output instead. */
  private static final String SOLVER_LOG = "nightgrid.log";

  /** Records the end first, so that a later run of the script can finish what is cut off here. */
  int deliverAll(RunRecord run, int exitCode) throws IOException {
    deliverRestartDump(run, exitCode);
    List<ResultsLedger.WrittenFile> outputs =
        ResultsLedger.read(resultsOf(run)).files().stream()
            .filter(file -> !file.name().equals(SOLVER_LOG))
            .sorted(Comparator.comparing(ResultsLedger.WrittenFile::name))
            .toList();
    boolean isPublished = Files.exists(resultsOf(run).resolve(ResultsLedger.FILE));
    RunRecord ended = run.ended(allocation.startId(), exitCode, outputs);
    if (exitCode != 0) {
      moveOutputsAndCleanUp(ended.writeTo(recordFile));
      PodLog.info(whereKept(run));
    } else if (!isPublished || !moveOutputsAndCleanUp(ended.writeTo(recordFile))) {
      throw new BridgeException(
          "The solver has finished, but some of its outputs were changed or removed in %s. %s"
              .formatted(resultsOf(run), whereKept(run)));
    }
    return exitCode;
  }

  private static String whereKept(RunRecord run) {
    return "What the job has saved stays in %s. Remove that when you no longer need it."
        .formatted(run.folder().resolve(JobFolderLayout.STORES + "/" + run.storeUid()));
  }

  /** LS-DYNA's last dump is no result, but a later job's {@code r=d3dump01} needs it. */
  private static void deliverRestartDump(RunRecord run, int exitCode) throws IOException {
    ManifestHistory history = ManifestHistory.read(run.store());
    List<StoredFile> files =
        (exitCode == 0 ? history.finished() : history.dumps().stream().findFirst())
            .map(end -> end.snapshot().files())
            .orElse(List.of());
    for (StoredFile file : files) {
      String name = file.path().replaceFirst(".*/", "");
      if (file.role() == StoredFile.Role.DUMP && name.startsWith("d3dump")) {
        AtomicFiles.replace(
            run.folder().resolve(name),
            draft -> {
              try (OutputStream out = SparseOutputStream.to(draft)) {
                if (!run.store().download(file.key(), out).equals(file.digest())) {
                  throw new IOException("The stored copy of %s is damaged.".formatted(name));
                }
              }
              PathAttributes.file(file.mode()).applyTo(draft);
            });
      }
    }
  }

  /**
   * Moves what is still among the results, and says whether all outputs are as they were left. The
   * store goes only then, and only after a success: otherwise it may hold the only copy of some.
   */
  boolean moveOutputsAndCleanUp(RunRecord run) throws IOException {
    Path results = resultsOf(run);
    boolean intact = true;
    for (ResultsLedger.WrittenFile file : run.outputs()) {
      if (file.isIntactIn(results)) {
        place(file, results, run.folder(), true);
      }
      intact &= file.isIntactIn(run.folder());
    }
    if (intact && Objects.equals(run.exitCode(), 0)) {
      discard(run);
    } else if (intact) {
      discardResults(run);
    }
    return intact;
  }

  /** For a job that is being cancelled. It may only be requeued, so its results and store stay. */
  void deliverSoFar(RunRecord run) throws IOException {
    for (ResultsLedger.WrittenFile file : published(run)) {
      place(file, resultsOf(run), run.folder(), false);
    }
  }

  /** Removes a run's store and results, but no file that somebody has put or edited there. */
  void discard(RunRecord run) throws IOException {
    discardResults(run);
    String uid = run.storeUid();
    if (uid != null) {
      new FolderStoreCatalog(run.folder()).remove(uid);
    }
  }

  private void discardResults(RunRecord run) throws IOException {
    Path results = resultsOf(run);
    for (String name : ResultsLedger.read(results).intactIn(results).descendingKeySet()) {
      deleteFileOrEmptyFolder(results.resolve(FileNameCodec.pathOf(name)));
    }
    Files.deleteIfExists(results.resolve(ResultsLedger.FILE));
    deleteFileOrEmptyFolder(results);
    if (!run.hadResults()) {
      deleteFileOrEmptyFolder(FileSystemUtil.parentOf(results));
    }
  }

  private List<ResultsLedger.WrittenFile> published(RunRecord run) throws IOException {
    var files = ResultsLedger.read(resultsOf(run)).intactIn(resultsOf(run));
    files.remove(SOLVER_LOG);
    return List.copyOf(files.values());
  }

  private Path resultsOf(RunRecord run) {
    return run.folder()
        .resolve(JobFolderLayout.RESULTS)
        .resolve(RunRequest.nameOf(allocation.jobId(), run.runId()));
  }

  private static void place(
      ResultsLedger.WrittenFile file, Path results, Path folder, boolean moves) throws IOException {
    Path from = results.resolve(FileNameCodec.pathOf(file.name()));
    Path to = folder.resolve(FileNameCodec.pathOf(file.name()));
    if (file.attributes().type() == PathAttributes.FileType.FOLDER) {
      if (!Files.isDirectory(to)) {
        file.attributes().create(to);
      }
    } else if (moves) {
      Files.move(from, to, ATOMIC_MOVE);
    } else {
      // A link takes no time and no room, and a result with two names is never changed in place.
      AtomicFiles.replace(to, draft -> Files.createLink(draft, from));
    }
  }

  private static void deleteFileOrEmptyFolder(Path path) throws IOException {
    try {
      Files.deleteIfExists(path);
    } catch (DirectoryNotEmptyException holdsOthersFiles) {
      // It stays, with them.
    }
  }
}
