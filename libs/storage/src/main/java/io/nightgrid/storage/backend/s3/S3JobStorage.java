package io.nightgrid.storage.backend.s3;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.backend.JobStorage.NewestOutputsCheck;
import io.nightgrid.storage.inputs.InputStager;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.PublishedResults;
import io.nightgrid.storage.results.PublishingJob;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsPublicationPlan;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.s3client.S3ClientFactory;
import io.nightgrid.storage.s3client.S3ErrorResponseException;
import io.nightgrid.storage.s3client.S3Url;
import io.nightgrid.storage.store.CommitLineage;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.JobStoreCatalog;
import io.nightgrid.storage.store.RetiredStoreMarker;
import io.nightgrid.storage.store.StoreJobRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A job's folder in an object store, laid out as on a shared file system. */
public final class S3JobStorage implements JobStorage {
  private final JobOrder job;
  private final JobOrder.S3 order;
  private final InputStager stager;
  private final S3Bucket bucket;
  private final S3StoreCatalog catalog;
  private final S3JobStore store;
  private final S3ResultsPublisher results;
  private volatile boolean checked;

  public S3JobStorage(JobOrder job, JobOrder.S3 order, Map<String, String> environment)
      throws JobSetupException {
    S3Url url = S3Url.parse(order.url());
    this.job = job;
    this.order = order;
    MainInputPath input = MainInputPath.parse(job.input());
    this.bucket = new S3Bucket(S3ClientFactory.of(order, environment), url.bucket());
    String prefix = url.prefix();
    this.catalog = new S3StoreCatalog(bucket, prefix);
    this.store = new S3JobStore(bucket, catalog.rootOf(job.uid()));
    this.stager = new InputStager(job, input, new S3InputSource(bucket, prefix), store);
    Path folder = input.folder().resolve(JobFolderLayout.RESULTS).resolve(job.name());
    this.results = new S3ResultsPublisher(bucket, prefix + folder + "/", PublishingJob.of(job));
  }

  @Override
  public JobStore open() throws IOException, JobSetupException {
    if (!checked) {
      check();
      checked = true;
    }
    StoreJobRecord.record(store, job);
    return store;
  }

  private void check() throws IOException, JobSetupException {
    String message;
    try {
      // First, because some servers make a bucket for whoever writes to a mistyped one.
      bucket.listFolder(store.root());
      if (store.honorsConditionalWrites() && bucket.conditional().areHonored(store.root())) {
        return;
      }
      message =
          ("The server of %s does not honor conditional writes (If-None-Match and If-Match), without"
                  + " which two attempts could overwrite each other, or a result an upload of yours."
                  + " Upgrade it, or use another.")
              .formatted(order.url());
    } catch (S3ErrorResponseException e) {
      if (!e.isCausedBySettings()) {
        throw e;
      }
      message =
          ("%s. Check spec.storage.s3, and that the key in the Secret %s may list, read, write and"
                  + " delete in %s.")
              .formatted(e.getMessage(), order.secretName(), order.url());
    }
    // A later attempt may have checkpoints, so it is retried: an expired key can be replaced.
    if (job.attempt() > 1) {
      throw new IOException(message);
    }
    throw new JobSetupException(message);
  }

  @Override
  public PublishedResults results() {
    return results;
  }

  @Override
  public InputStager inputs() {
    return stager;
  }

  @Override
  public void publish(
      List<ResultFile> outputs,
      CommitLineage lineage,
      ResultContentSource source,
      NewestOutputsCheck newestCheck)
      throws IOException {
    if (!RetiredStoreMarker.isPresentIn(store)) {
      results.publish(new ResultsPublicationPlan(job, outputs, lineage), source, newestCheck);
    }
  }

  @Override
  public JobStoreCatalog catalog() {
    return catalog;
  }
}
