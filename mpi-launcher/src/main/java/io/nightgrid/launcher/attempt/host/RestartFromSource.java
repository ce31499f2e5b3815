package io.nightgrid.launcher.attempt.host;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.checkpoint.DamageReports;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.Setup;
import io.nightgrid.launcher.checkpoint.StoredFile;
import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.launcher.store.JobStorage;
import io.nightgrid.launcher.store.JobStorageFactory;
import io.nightgrid.launcher.store.Published;
import io.nightgrid.launcher.store.PublishedCopies;
import io.nightgrid.launcher.store.RetiredStore;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the dumps of the job that {@code restartFrom} names. That job's store is only read. */
public record RestartFromSource(JobOrder.RestartFrom from, JobOrder job, JobStorage storage) {
  static Optional<RestartFromSource> of(JobOrder job, JobStorage storage) {
    return Optional.ofNullable(job.restartFrom())
        .map(from -> new RestartFromSource(from, job, storage));
  }

  /** Returns the other job's store, with the outputs that it has given up to its results. */
  Store store() throws IOException, JobException {
    return new RetiredStore(storage.storeOf(uid()), results());
  }

  private Published results() throws JobException {
    return JobStorageFactory.forJob(
            JobOrder.forReading(from.jobName(), uid(), job.storage(), job.input()))
        .results();
  }

  private String uid() throws JobException {
    String uid = from.uid();
    if (uid == null) {
      throw new JobException(
          "Job %s, which spec.restartFrom names, was deleted before this job had a checkpoint."
              .formatted(from.jobName()));
    }
    return uid;
  }

  /**
   * Returns the dumps to try, newest first.
   *
   * @param workDir the solver's working directory, relative to the run directory
   */
  List<Manifest> dumps(Setup setup, Path workDir) throws IOException, JobException {
    Store store = storage.storeOf(uid());
    History history = new DamageReports(store).withoutPassedOver(History.read(store));
    List<Manifest> dumps = History.unpruned(history.dumps(), store);
    List<Integer> unreadable = history.unreadableAfter(dumps.isEmpty() ? 0 : dumps.get(0).number());
    if (!unreadable.isEmpty()) {
      throw new IOException(
          "Manifest %d of job %s, which may be that of its last dump, can't be read on this host."
              .formatted(unreadable.get(0), from.jobName()));
    }
    if (dumps.isEmpty()) {
      throw new JobException(
          ("This job's folder holds no dump of job %s, which spec.restartFrom names. Both jobs need"
                  + " the same spec.storage and spec.runAs, and that job must have saved a dump."
                  + " A finished job's is kept for 30 days, unless it is pruned.")
              .formatted(from.jobName()));
    }
    setup.checkRestarts(dumps.get(0), from.jobName());
    if (dumps.get(0).snapshot().files().stream()
        .filter(file -> file.role() == StoredFile.Role.DUMP)
        .anyMatch(file -> !Path.of(file.path()).resolveSibling("").equals(workDir))) {
      throw new JobException(
          "Job %s ran in another folder than this job's input is in. Give both the same spec.input."
              .formatted(from.jobName()));
    }
    checkResults(store);
    return dumps;
  }

  private void checkResults(Store store) throws IOException, JobException {
    Published results = results();
    Optional<String> missing = PublishedCopies.of(store).firstMissingFrom(results);
    if (missing.isPresent()) {
      throw new JobException(
          ("This job continues the results of job %s, but %s has been changed or removed in %s. Put"
                  + " it back as that job left it, and retry.")
              .formatted(from.jobName(), missing.get(), results.location()));
    }
  }

  /** Returns the restart deck in a staged copy of the job's folder; null if the job has none. */
  @Nullable Path deckIn(Path jobFolder) throws JobException {
    String name = from.deck();
    if (name == null) {
      return null;
    }
    Path deck = jobFolder.resolve(InputPath.parseDeck(name));
    if (!Files.isRegularFile(deck)) {
      throw new JobException(
          ("The job's folder has no restart deck %s that its user can read. Correct"
                  + " spec.restartFrom.deck, which is relative to that folder.")
              .formatted(name));
    }
    return deck;
  }
}
