package io.nightgrid.storage.job;

import java.nio.file.Path;

/** The names that Nightgrid uses in a job's folder, on a file system and in a bucket alike. */
public final class JobFolderLayout {
  /** Holds each job's store under the job's UID. */
  public static final String STORES = ".nightgrid";

  /** The folder beside the stores in which {@code submit} records input lists. */
  public static final String INPUT_LISTS = "inputs";

  /** Lies beside the main input, and holds each job's results under the job's name. */
  public static final String RESULTS = "results";

  /** Begins the names of Nightgrid's own files in a results folder. No result has such a name. */
  public static final String RESERVED_PREFIX = ".nightgrid-";

  /** The most files and folders of a job. Every host holds a manifest of them all in memory. */
  public static final int MAX_ENTRIES = 50_000;

  private JobFolderLayout() {}

  /** Returns where a submitted script is kept. Only its user can read it, so each has a copy. */
  public static Path scriptName(String sha256, long user) {
    return Path.of(STORES, INPUT_LISTS, user + "-" + sha256 + ".script");
  }
}
