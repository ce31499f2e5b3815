package io.nightgrid.storage.results;

import static java.util.Objects.requireNonNull;

import io.nightgrid.protocol.order.JobOrder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The one job that publishes in a results folder. Of the jobs that share a name, the newest has
 * {@code results/NAME}, and each of the others has that name with its {@link #suffix}.
 *
 * @param attempt the latest that has published; no earlier one may any more
 */
public record PublishingJob(String uid, String namespace, Instant createdAt, int attempt) {
  static final String SUFFIX = ".job-";

  public PublishingJob {
    requireNonNull(namespace, "namespace");
    requireNonNull(createdAt, "createdAt");
    // It is read from a file that others can write, and becomes part of a path.
    if (!uid.matches("[\\w.-]{1,100}")) {
      throw new IllegalArgumentException("This is no job's UID: " + uid);
    }
  }

  public static PublishingJob of(JobOrder job) {
    return new PublishingJob(
        job.uid(), job.submission().namespace(), job.submission().createdAt(), job.attempt());
  }

  /** Returns the owner of a folder whose ledger names none, but whose files name their job. */
  public static PublishingJob ofUid(String uid) {
    return new PublishingJob(uid, "", Instant.EPOCH, 0);
  }

  public boolean isSameJob(@Nullable PublishingJob other) {
    return other != null && uid.equals(other.uid);
  }

  public String suffix() {
    return SUFFIX + uid;
  }
}
