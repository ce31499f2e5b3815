package io.nightgrid.storage.backend.folder;

import static io.nightgrid.storage.files.FileSystemUtil.filesBelow;
import static io.nightgrid.storage.files.FileSystemUtil.listSorted;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.JobStoreCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stores in a job's folder on a shared file system.
 *
 * @param owner only this user's stores count; null for all that can be read
 */
public record FolderStoreCatalog(Path folder, @Nullable UserPrincipal owner)
    implements JobStoreCatalog {

  public FolderStoreCatalog(Path folder) {
    this(folder, null);
  }

  @Override
  public String location() {
    return folder.normalize().toString();
  }

  @Override
  public List<String> uids() throws IOException {
    var uids = new ArrayList<String>();
    for (Path root : foldersIn(folder.resolve(JobFolderLayout.STORES))) {
      if (!root.endsWith(JobFolderLayout.INPUT_LISTS)
          && Files.isReadable(root)
          && (owner == null || owner.equals(Files.getOwner(root)))) {
        uids.add(String.valueOf(root.getFileName()));
      }
    }
    return uids;
  }

  @Override
  public JobStore storeOf(String uid) {
    return new FolderJobStore(rootOf(uid));
  }

  @Override
  public long bytesOf(String uid) throws IOException {
    return filesBelow(rootOf(uid)).values().stream().mapToLong(BasicFileAttributes::size).sum();
  }

  @Override
  public void remove(String uid) throws IOException {
    JobStoreCatalog.super.remove(uid);
    removeEmptyFolders(rootOf(uid));
  }

  private static void removeEmptyFolders(Path top) throws IOException {
    for (Path below : foldersIn(top)) {
      removeEmptyFolders(below);
    }
    Files.deleteIfExists(top);
  }

  @Override
  public List<JobStoreCatalog> withNeighbors(String uid, int most) throws IOException {
    UserPrincipal user = Files.getOwner(rootOf(uid));
    var catalogs = new ArrayList<JobStoreCatalog>(List.of(new FolderStoreCatalog(folder, user)));
    Path parent = folder.getParent();
    // Above a mount point, a look into each neighbor could make the automounter mount it.
    if (parent != null && Files.isReadable(parent) && deviceOf(parent).equals(deviceOf(folder))) {
      var others = new ArrayList<>(listSorted(parent));
      others.remove(folder);
      Collections.shuffle(others);
      others.stream()
          .limit(most)
          .filter(other -> Files.isDirectory(other, NOFOLLOW_LINKS))
          .forEach(other -> catalogs.add(new FolderStoreCatalog(other, user)));
    }
    return catalogs;
  }

  Path rootOf(String uid) {
    return folder.resolve(JobFolderLayout.STORES).resolve(uid);
  }

  private static Object deviceOf(Path path) throws IOException {
    return Files.getAttribute(path, "unix:dev");
  }

  private static List<Path> foldersIn(Path parent) throws IOException {
    return Files.isDirectory(parent)
        ? listSorted(parent).stream().filter(it -> Files.isDirectory(it, NOFOLLOW_LINKS)).toList()
        : List.of();
  }
}
