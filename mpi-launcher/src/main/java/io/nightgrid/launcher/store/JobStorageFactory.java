package io.nightgrid.launcher.store;

import io.nightgrid.launcher.JobException;
import io.nightgrid.protocol.order.JobOrder;
import java.nio.file.Path;
import java.util.Map;

/** Chooses between a shared folder and S3. Nothing is read or written yet. */
public final class JobStorageFactory {
  private JobStorageFactory() {}

  /** Takes an object store's credentials from this process's environment. */
  public static JobStorage forJob(JobOrder job) throws JobException {
    return forJob(job, System.getenv());
  }

  public static JobStorage forJob(JobOrder job, Map<String, String> environment)
      throws JobException {
    JobOrder.S3 s3 = job.storage().s3();
    return s3 == null ? new SharedFolder(job) : new S3Folder(job, s3, environment);
  }

  public static InputSource inputsInFolder(Path folder) {
    return new FolderInputs(folder);
  }

  public static InputSource inputsInBucket(JobOrder.S3 where, Map<String, String> credentials)
      throws JobException {
    S3Url url = S3Url.parse(where.url());
    return new S3Inputs(new Bucket(S3Clients.of(where, credentials), url.bucket()), url.prefix());
  }
}
