package io.nightgrid.storage.backend.s3;

import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.JobStoreCatalog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * The stores in a job's folder in a bucket.
 *
 * @param prefix that of the job's folder: empty, or ending in a slash
 */
record S3StoreCatalog(S3Bucket bucket, String prefix) implements JobStoreCatalog {
  @Override
  public String location() {
    return bucket.url(prefix);
  }

  @Override
  public List<String> uids() throws IOException {
    return bucket.listFolder(stores()).folders().stream()
        .map(root -> root.substring(stores().length(), root.length() - 1))
        .filter(uid -> !uid.equals(JobFolderLayout.INPUT_LISTS))
        .toList();
  }

  @Override
  public JobStore storeOf(String uid) {
    return new S3JobStore(bucket, rootOf(uid));
  }

  @Override
  public long bytesOf(String uid) throws IOException {
    return bucket.listAll(rootOf(uid)).stream().mapToLong(S3Object::size).sum();
  }

  @Override
  public List<JobStoreCatalog> withNeighbors(String uid, int most) {
    var others = new ArrayList<>(prefix.isEmpty() ? List.<String>of() : foldersBeside());
    others.remove(prefix);
    Collections.shuffle(others);
    var catalogs = new ArrayList<JobStoreCatalog>(List.of(this));
    others.stream().limit(most).forEach(other -> catalogs.add(new S3StoreCatalog(bucket, other)));
    return catalogs;
  }

  private List<String> foldersBeside() {
    String parent = prefix.substring(0, prefix.lastIndexOf('/', prefix.length() - 2) + 1);
    try {
      return bucket.listFolder(parent).folders();
    } catch (IOException e) {
      // The access key may be limited to the job's folder.
      PodLog.info(
          "Other folders are not searched for expired stores. " + FileSystemUtil.describe(e));
      return List.of();
    }
  }

  private String stores() {
    return prefix + JobFolderLayout.STORES + "/";
  }

  String rootOf(String uid) {
    return stores() + uid + "/";
  }
}
