package io.nightgrid.launcher.store;

import io.nightgrid.launcher.JobException;
import io.nightgrid.order.JobOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The inputs of a job whose folder is on a shared file system. */
record FolderInputs(JobOrder job, Path folder, InputPath input) {
  void copyTo(Path target) throws IOException, JobException {
    if (input.isNone()) {
      return;
    }
    Path main = input.folder().resolve(input.name());
    if (Files.isDirectory(folder.resolve(main)) != input.isFolder()
        || !Files.isReadable(folder.resolve(main))) {
      throw new JobException(
          ("The input %s is not a file that user %d can read. Correct spec.input, which is relative"
                  + " to spec.storage.path, or the file's permissions.")
              .formatted(folder.resolve(main), job.user()));
    }
    Staging.copy(folder, main, target);
  }
}
