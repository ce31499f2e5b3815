package io.nightgrid.launcher.store;

import io.nightgrid.launcher.JobException;
import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A job's folder in an object store, laid out as on a shared file system. */
final class S3Folder implements JobStorage {
  private final JobOrder job;
  private final JobOrder.S3 order;
  private final Staging staging;
  private final Bucket bucket;
  private final String prefix;
  private final String stores;
  private final S3Store store;
  private final S3Results results;
  private volatile boolean checked;

  S3Folder(JobOrder job, JobOrder.S3 order, Map<String, String> environment) throws JobException {
    S3Url url = S3Url.parse(order.url());
    this.job = job;
    this.order = order;
    InputPath input = InputPath.parse(job.input());
    this.bucket = new Bucket(S3Clients.of(order, environment), url.bucket());
    this.prefix = url.prefix();
    this.stores = prefix + JobFolderLayout.STORES + "/";
    this.store = new S3Store(bucket, stores + job.uid() + "/");
    this.staging = new Staging(job, input, new S3Inputs(bucket, prefix), store);
    Path folder = input.folder().resolve(JobFolderLayout.RESULTS).resolve(job.name());
    this.results = new S3Results(bucket, prefix + folder + "/", ResultsOwner.of(job));
  }

  @Override
  public Store open() throws IOException, JobException {
    if (!checked) {
      check();
      checked = true;
    }
    StoreOwner.record(store, job);
    return store;
  }

  private void check() throws IOException, JobException {
    String complaint;
    try {
      // First, because some servers make a bucket for whoever writes to a mistyped one.
      bucket.listFolder(stores + job.uid() + "/");
      if (store.honoursConditionalWrites()
          && bucket.conditional().areHonored(stores + job.uid() + "/")) {
        return;
      }
      complaint =
          ("The server of %s does not honor conditional writes (If-None-Match and If-Match), without"
                  + " which two attempts could overwrite each other, or a result an upload of yours."
                  + " Upgrade it, or use another.")
              .formatted(order.url());
    } catch (RefusedException e) {
      if (!e.blamesSettings()) {
        throw e;
      }
      complaint =
          ("%s. Check spec.storage.s3, and that the key in the Secret %s may list, read, write and"
                  + " delete in %s.")
              .formatted(e.getMessage(), order.secretName(), order.url());
    }
    // A job that may have work to lose waits for a key that has expired to be replaced.
    if (job.attempt() > 1) {
      throw new IOException(complaint);
    }
    throw new JobException(complaint);
  }

  @Override
  public Store storeOf(String jobUid) {
    return new S3Store(bucket, stores + jobUid + "/");
  }

  @Override
  public Published results() {
    return results;
  }

  @Override
  public Staging inputs() {
    return staging;
  }

  @Override
  public void publish(List<ResultFile> outputs, Lineage lineage, NewestOutputsCheck standing)
      throws IOException {
    if (!Retired.is(store)) {
      results.publish(new Publication(job, outputs, lineage), store, standing);
    }
  }

  @Override
  public StoreCatalog catalog() {
    return new S3StoreCatalog(bucket, prefix);
  }
}
