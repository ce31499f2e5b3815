package io.nightgrid.storage.backend;

import io.nightgrid.storage.inputs.InputStager;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.PublishedResults;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.store.CommitLineage;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.JobStoreCatalog;
import java.io.IOException;
import java.util.List;

/** Where a job's inputs come from, and where its checkpoints and results go. */
public interface JobStorage {

  /** Makes sure that this host has the job's folder and not a mount point, and changes nothing. */
  default void checkFolder() throws IOException {}

  /** Checks that the storage can be used, and makes room for the job. Any host may repeat it. */
  JobStore open() throws IOException, JobSetupException;

  /** Returns the store of any job of this folder, for reading. It is empty if there is none. */
  default JobStore storeOf(String jobUid) {
    return catalog().storeOf(jobUid);
  }

  /** Returns the job's results, for reading. */
  PublishedResults results();

  /** Returns the job's inputs, as they were submitted. */
  InputStager inputs();

  /**
   * Makes these files the job's results, in place of those published before. Each is replaced
   * atomically, or appended to. A user's file of the same name, or a longer version from an earlier
   * attempt, is kept under another name.
   *
   * @param newestCheck is asked after each listing of the folder; outdated files are not published
   */
  void publish(
      List<ResultFile> results,
      CommitLineage lineage,
      ResultContentSource source,
      NewestOutputsCheck newestCheck)
      throws IOException;

  /** Returns the stores of all jobs of this folder. */
  JobStoreCatalog catalog();

  /** Tells an attempt that may have been frozen whether its outputs are still the job's newest. */
  @FunctionalInterface
  interface NewestOutputsCheck {
    boolean isNewest() throws IOException;
  }
}
