package io.nightgrid.launcher.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.order.JobOrder;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.Collection;

/** Makes and retires the checkpoint stores in a job's folder on a shared file system. */
record FolderStores(JobOrder job, Path folder, InputPath input, Path storeRoot) {
  Store open() throws IOException, JobException {
    try {
      makeRoom();
    } catch (JobException e) {
      // A job that may have work to lose outlasts a host whose mount has gone.
      if (job.attempt() > 1) {
        throw new IOException(e.getMessage(), e);
      }
      throw e;
    }
    return new DirectoryStore(storeRoot);
  }

  private void makeRoom() throws IOException, JobException {
    if (!Files.isDirectory(folder)) {
      throw new JobException(
          ("The job's folder %s does not exist, or user %d may not enter it. Correct"
                  + " spec.storage.path, or mount the folder on every host.")
              .formatted(folder, job.user()));
    }
    // A job with no input passes, since its folder stands for one.
    if (job.attempt() > 1
        && !Files.exists(storeRoot)
        && !Files.exists(folder.resolve(mainInput()))) {
      throw new JobException(
          ("The job's folder %s holds neither its store nor its input %s. Mount the folder on every"
                  + " host, or correct spec.input.")
              .formatted(folder, mainInput()));
    }
    try {
      Disk.createSharedFolder(Disk.folderOf(storeRoot));
      // Checkpoints hold copies of inputs that only their owner may read.
      Files.createDirectories(
          storeRoot,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (AccessDeniedException e) {
      throw new JobException(
          ("User %d may not create %s, where checkpoints go. Let that user write there, or correct"
                  + " spec.runAs.")
              .formatted(job.user(), e.getFile()),
          e);
    }
  }

  private Path mainInput() {
    return input.folder().resolve(input.name());
  }

  void retire(Collection<String> spare, Instant now) throws IOException {
    Retired.mark(new DirectoryStore(storeRoot), spare, now);
    Path stores = Disk.folderOf(storeRoot);
    UserPrincipal user = Files.getOwner(storeRoot);
    try (var all = Files.newDirectoryStream(stores)) {
      for (Path other : all) {
        if (!other.equals(storeRoot)
            && Files.isDirectory(other, NOFOLLOW_LINKS)
            && Files.getOwner(other).equals(user)) {
          Retired.removeIfExpired(new DirectoryStore(stores), other.getFileName() + "/", now);
        }
      }
    }
  }
}
