package io.nightgrid.launcher.attempt.host;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.checkpoint.CheckpointDamageLog;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.PublishedCopyIndex;
import io.nightgrid.storage.results.PublishedResults;
import io.nightgrid.storage.results.RetiredStoreReader;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the dumps of the job that {@code restartFrom} names. That job's store is only read. */
public record RestartFromSource(JobOrder.RestartFrom from, JobOrder job, JobStorage storage) {

  /** Returns the other job's store, including the outputs that are now kept only as its results. */
  JobStore store() throws IOException, JobSetupException {
    return new RetiredStoreReader(storage.storeOf(uid()), results());
  }

  private PublishedResults results() throws JobSetupException {
    var other = JobOrder.forReading(from.jobName(), uid(), job.storage(), job.input());
    return JobStorageFactory.forJob(other).results();
  }

  private String uid() throws JobSetupException {
    String uid = from.uid();
    if (uid == null) {
      throw new JobSetupException(
          "Job %s, which spec.restartFrom names, was deleted before this job had a checkpoint."
              .formatted(from.jobName()));
    }
    return uid;
  }

  /** Returns the dumps to try, newest first. {@code workDir} is relative to the run directory. */
  List<CheckpointManifest> dumps(SolverRunSetup setup, Path workDir)
      throws IOException, JobSetupException {
    JobStore store = storage.storeOf(uid());
    ManifestHistory history =
        new CheckpointDamageLog(store).withoutSkipped(ManifestHistory.read(store));
    List<CheckpointManifest> dumps = ManifestHistory.unpruned(history.dumps(), store);
    List<Integer> unreadable = history.unreadableAfter(dumps.isEmpty() ? 0 : dumps.get(0).number());
    if (!unreadable.isEmpty()) {
      throw new IOException(
          "Manifest %d of job %s, which may be that of its last dump, can't be read on this host."
              .formatted(unreadable.get(0), from.jobName()));
    }
    if (dumps.isEmpty()) {
      throw new JobSetupException(
          ("This job's folder holds no dump of job %s, which spec.restartFrom names. Both jobs need"
                  + " the same spec.storage and spec.runAs, and that job must have saved a dump."
                  + " A finished job's is kept for 30 days, unless it is pruned.")
              .formatted(from.jobName()));
    }
    setup.checkRestarts(dumps.get(0), from.jobName());
    if (dumps.get(0).snapshot().files().stream()
        .filter(file -> file.role() == StoredFile.Role.DUMP)
        .anyMatch(file -> !Path.of(file.path()).resolveSibling("").equals(workDir))) {
      throw new JobSetupException(
          "Job %s ran in another folder than this job's input is in. Give both the same spec.input."
              .formatted(from.jobName()));
    }
    checkResults(store);
    return dumps;
  }

  private void checkResults(JobStore store) throws IOException, JobSetupException {
    PublishedResults results = results();
    Optional<String> missing = PublishedCopyIndex.of(store).firstMissingFrom(results);
    if (missing.isPresent()) {
      throw new JobSetupException(
          ("This job continues the results of job %s, but %s has been changed or removed in %s. Put"
                  + " it back as that job left it, and retry.")
              .formatted(from.jobName(), missing.get(), results.location()));
    }
  }

  /** Returns the restart deck in a staged copy of the job's folder; null if the job has none. */
  @Nullable Path deckIn(Path jobFolder) throws JobSetupException {
    String name = from.deck();
    if (name == null) {
      return null;
    }
    Path deck = jobFolder.resolve(MainInputPath.parseDeck(name));
    if (!Files.isRegularFile(deck)) {
      throw new JobSetupException(
          ("The job's folder has no restart deck %s that its user can read. Correct"
                  + " spec.restartFrom.deck, which is relative to that folder.")
              .formatted(name));
    }
    return deck;
  }
}
