package io.nightgrid.launcher.store;

import io.nightgrid.launcher.JobException;
import io.nightgrid.order.JobOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where a job's inputs come from, and where its checkpoints and results go. */
public interface JobStorage {
  /** Returns the storage that the job names. Nothing is read or written yet. */
  static JobStorage of(JobOrder job) throws JobException {
    return new SharedFolder(job);
  }

  /** Checks that the storage can be used, and makes room for the job. Any host may repeat it. */
  Store open() throws IOException, JobException;

  /** Copies the job's inputs, as they are now, into an empty local folder. */
  void stageInputs(Path target) throws IOException, JobException;

  /**
   * Makes these files the job's results, in place of those published before. Each appears whole or
   * not at all, and no file that Nightgrid didn't write is changed or deleted.
   */
  void publish(List<Result> results) throws IOException;

  /**
   * An output in the job's store.
   *
   * @param name its path among the results
   */
  record Result(String name, String key, Digest digest) {}
}
