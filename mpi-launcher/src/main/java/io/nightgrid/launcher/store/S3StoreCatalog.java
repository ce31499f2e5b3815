package io.nightgrid.launcher.store;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.Log;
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
record S3StoreCatalog(Bucket bucket, String prefix) implements StoreCatalog {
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
  public Store storeOf(String uid) {
    return new S3Store(bucket, rootOf(uid));
  }

  @Override
  public long bytesOf(String uid) throws IOException {
    return bucket.listAll(rootOf(uid)).stream().mapToLong(S3Object::size).sum();
  }

  @Override
  public void remove(String uid) throws IOException {
    Retired.empty(storeOf(uid));
  }

  @Override
  public List<StoreCatalog> withNeighbors(String uid, int most) {
    var others = new ArrayList<>(prefix.isEmpty() ? List.<String>of() : foldersBeside());
    others.remove(prefix);
    Collections.shuffle(others);
    var catalogs = new ArrayList<StoreCatalog>(List.of(this));
    others.stream().limit(most).forEach(other -> catalogs.add(new S3StoreCatalog(bucket, other)));
    return catalogs;
  }

  private List<String> foldersBeside() {
    String parent = prefix.substring(0, prefix.lastIndexOf('/', prefix.length() - 2) + 1);
    try {
      return bucket.listFolder(parent).folders();
    } catch (IOException e) {
      // A key may well be good for the job's folder alone.
      Log.say("Other folders are not searched for expired stores. " + Disk.explain(e));
      return List.of();
    }
  }

  private String stores() {
    return prefix + JobFolderLayout.STORES + "/";
  }

  private String rootOf(String uid) {
    return stores() + uid + "/";
  }
}
