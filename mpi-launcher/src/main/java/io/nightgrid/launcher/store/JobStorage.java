package io.nightgrid.launcher.store;

import io.nightgrid.launcher.JobException;
import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Where a job's inputs come from, and where its checkpoints and results go. */
public interface JobStorage {
  /** Begins the names of Nightgrid's own files in a results folder. No result has such a name. */
  String RESERVED_PREFIX = ".nightgrid-";

  /** Returns the storage that the job names. Nothing is read or written yet. */
  static JobStorage of(JobOrder job) throws JobException {
    return of(job, System.getenv());
  }

  /** Does the same, taking an object store's credentials from the given variables. */
  static JobStorage of(JobOrder job, Map<String, String> environment) throws JobException {
    JobOrder.S3 s3 = job.storage().s3();
    return s3 == null ? new SharedFolder(job) : new S3Folder(job, s3, environment);
  }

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
  void publish(List<Result> results, Lineage lineage, Standing standing) throws IOException;

  /** Does the same for files that no others can follow. */
  default void publish(List<Result> results) throws IOException {
    publish(results, Lineage.NONE, () -> true);
  }

  /** Returns the stores of all jobs of this folder. */
  StoreCatalog catalog();

  /** Tells an attempt that may have been frozen whether its outputs are still the job's newest. */
  @FunctionalInterface
  interface Standing {
    boolean isNewest() throws IOException;
  }

  /**
   * An output: a file in the job's store, a folder or a link.
   *
   * @param name its path among the results
   * @param key empty for a folder or a link
   * @param commit the one that saved its content
   */
  record Result(
      String name, String key, Digest digest, PathAttributes attributes, Lineage.Commit commit) {
    public Result(String name, String key, Digest digest) {
      this(name, key, digest, PathAttributes.PLAIN_FILE, Lineage.Commit.START);
    }

    public static Result withoutContent(String name, PathAttributes attributes) {
      return new Result(name, "", new Digest(0, "00000000"), attributes, Lineage.Commit.START);
    }
  }
}
