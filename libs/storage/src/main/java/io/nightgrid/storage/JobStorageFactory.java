package io.nightgrid.storage;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.backend.folder.FolderInputSource;
import io.nightgrid.storage.backend.folder.SharedFolderStorage;
import io.nightgrid.storage.backend.s3.S3InputSource;
import io.nightgrid.storage.backend.s3.S3JobStorage;
import io.nightgrid.storage.inputs.InputFileSource;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.s3client.S3ClientFactory;
import io.nightgrid.storage.s3client.S3Url;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Chooses between a shared folder and S3. Nothing is read or written yet. */
public final class JobStorageFactory {
  private JobStorageFactory() {}

  /** Takes an object store's credentials from this process's environment. */
  public static JobStorage forJob(JobOrder job) throws JobSetupException {
    return forJob(job, System.getenv());
  }

  public static JobStorage forJob(JobOrder job, Map<String, String> environment)
      throws JobSetupException {
    JobOrder.S3 s3 = job.storage().s3();
    return s3 == null ? new SharedFolderStorage(job) : new S3JobStorage(job, s3, environment);
  }

  public static InputFileSource inputsInFolder(Path folder) {
    return new FolderInputSource(folder);
  }

  /** Keeps a batch script in a job's folder, under {@link JobFolderLayout#scriptName}. */
  public static void saveScript(Path folder, Path name, byte[] script, long user)
      throws IOException {
    new FolderInputSource(folder).writeForUser(name, script, user);
  }

  public static InputFileSource inputsInBucket(JobOrder.S3 where, Map<String, String> credentials)
      throws JobSetupException {
    S3Url url = S3Url.parse(where.url());
    return new S3InputSource(
        new S3Bucket(S3ClientFactory.of(where, credentials), url.bucket()), url.prefix());
  }
}
