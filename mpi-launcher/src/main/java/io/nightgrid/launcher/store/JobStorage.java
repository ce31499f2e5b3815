package io.nightgrid.launcher.store;

import io.nightgrid.launcher.JobException;
import java.io.IOException;
import java.util.List;

/** Where a job's inputs come from, and where its checkpoints and results go. */
public interface JobStorage {

  /** Checks that the storage can be used, and makes room for the job. Any host may repeat it. */
  Store open() throws IOException, JobException;

  /** Returns the store of any job of this folder, for reading. It is empty if there is none. */
  Store storeOf(String jobUid);

  /** Returns the job's results, for reading. */
  Published results();

  /** Returns the job's inputs, as they were submitted. */
  Staging inputs();

  /**
   * Makes these files the job's results, in place of those published before. Each appears whole or
   * not at all. Whatever is in their way, or holds work that they lack, is kept under another name.
   *
   * @param standing is asked after each look at what is there; outdated files are not published
   */
  void publish(List<ResultFile> results, Lineage lineage, NewestOutputsCheck standing)
      throws IOException;

  /** Does the same for files that no others can follow. */
  default void publish(List<ResultFile> results) throws IOException {
    publish(results, Lineage.NONE, () -> true);
  }

  /** Returns the stores of all jobs of this folder. */
  StoreCatalog catalog();
}
