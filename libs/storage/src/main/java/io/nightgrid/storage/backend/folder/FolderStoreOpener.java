package io.nightgrid.storage.backend.folder;

import static java.util.stream.Collectors.joining;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.StoreOwnerRecord;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a job's store in its folder on a shared file system, and again if it has been removed. */
final class FolderStoreOpener {
  private static final String GROUPS_HINT =
      "A job gets only those of its user's groups that its namespace is granted, so an"
          + " administrator may have to add the folder's group to nightgrid.io/groups.";

  private final JobOrder job;
  private final Path folder;
  private final MainInputPath input;
  private final Path storeRoot;
  private volatile @Nullable FolderId firstOpened;

  FolderStoreOpener(JobOrder job, Path folder, MainInputPath input, Path storeRoot) {
    this.job = job;
    this.folder = folder;
    this.input = input;
    this.storeRoot = storeRoot;
  }

  JobStore open() throws IOException, JobSetupException {
    FolderId known = firstOpened;
    try {
      if (known == null) {
        checkFolder();
        known = FolderId.of(folder);
      } else {
        checkStillMounted(known);
      }
      createStore();
    } catch (JobSetupException e) {
      // A job that may have work to lose outlasts a host whose mount has gone.
      if (job.attempt() > 1 || firstOpened != null) {
        throw new IOException(e.getMessage(), e);
      }
      throw e;
    }
    firstOpened = known;
    var store = new FolderJobStore(storeRoot);
    StoreOwnerRecord.record(store, job);
    return store;
  }

  private void checkFolder() throws JobSetupException {
    if (!Files.isDirectory(folder) || !Files.isExecutable(folder)) {
      throw new JobSetupException(
          ("The job's folder %s does not exist, or %s may not enter it. %s Otherwise correct"
                  + " spec.storage.path, or mount the folder on every host.")
              .formatted(folder, userAndGroups(), GROUPS_HINT));
    }
    Path mainInput = input.folder().resolve(input.name());
    // A job with no input passes, since its folder stands for one.
    if (job.attempt() > 1 && !Files.exists(storeRoot) && !Files.exists(folder.resolve(mainInput))) {
      throw new JobSetupException(
          ("The job's folder %s holds neither its store nor its input %s. Mount the folder on every"
                  + " host, or correct spec.input.")
              .formatted(folder, mainInput));
    }
  }

  /** This tells a store that has been removed from one that a missing mount hides. */
  private void checkStillMounted(FolderId known) throws IOException {
    if (!Files.isDirectory(folder) || !FolderId.of(folder).equals(known)) {
      throw new IOException(
          ("%s is no longer the folder in which this attempt began. Mount the same folder on every"
                  + " host, or move it back.")
              .formatted(folder));
    }
  }

  private void createStore() throws IOException, JobSetupException {
    try {
      FileSystemUtil.createSharedFolder(FileSystemUtil.parentOf(storeRoot));
      // Checkpoints hold copies of inputs that only their owner may read.
      Files.createDirectories(storeRoot, UnixFileMode.atMost(UnixFileMode.OWNER_ALL));
    } catch (AccessDeniedException e) {
      throw new JobSetupException(
          ("Checkpoints go to %s, which %s may not create. %s Otherwise let that user write there,"
                  + " or correct spec.runAs.")
              .formatted(e.getFile(), userAndGroups(), GROUPS_HINT),
          e);
    }
  }

  private String userAndGroups() {
    String groups =
        Stream.concat(Stream.of(job.group()), job.supplementalGroups().stream())
            .distinct()
            .map(String::valueOf)
            .collect(joining(", "));
    return "user %d with the groups %s".formatted(job.user(), groups);
  }

  /**
   * Which folder a path leads to.
   *
   * @param mount its mount point and source; the device number changes when it is mounted again
   */
  private record FolderId(String mount, Object inode) {
    static FolderId of(Path folder) throws IOException {
      return new FolderId(
          Files.getFileStore(folder).toString(), Files.getAttribute(folder, "unix:ino"));
    }
  }
}
