package io.nightgrid.launcher.store;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Copies a job's folder from a bucket to scratch, leaving out what {@link Staging} does. */
record S3Inputs(Bucket bucket, String prefix, InputPath input) {
  void copyTo(Path target) throws IOException, JobException {
    Path main = input.folder().resolve(input.name());
    // Before anything is copied, since a mistyped URL may name a whole archive.
    if (bucket.listFolder(prefix + main).objects().stream()
        .noneMatch(object -> object.key().equals(prefix + main))) {
      throw new JobException(
          "There is no object %s. Correct spec.input, which is relative to spec.storage.s3.url."
              .formatted(bucket.url(prefix + main)));
    }
    copy(prefix, target, prefix + main);
  }

  private void copy(String folder, Path target, String main) throws IOException {
    Bucket.Folder content = bucket.listFolder(folder);
    boolean isResults =
        content.objects().stream().anyMatch(o -> o.key().equals(folder + ResultsLedger.FILE));
    if (isResults && !main.startsWith(folder)) {
      return;
    }
    Files.createDirectories(target);
    for (String inner : content.folders()) {
      String name = inner.substring(folder.length(), inner.length() - 1);
      if ((main.startsWith(inner) || holdsInputs(inner, name)) && fits(target, name, inner)) {
        copy(inner, target.resolve(name), main);
      }
    }
    for (S3Object object : content.objects()) {
      String name = object.key().substring(folder.length());
      if (fits(target, name, object.key())) {
        fetch(object, target.resolve(name));
      }
    }
  }

  private boolean holdsInputs(String folder, String name) {
    return !name.equals(SharedFolder.STORES)
        && !folder.equals(prefix + input.folder().resolve(SharedFolder.RESULTS) + "/");
  }

  /** A key may hold what no path can: "..", an empty name, or a folder's name for a file. */
  private boolean fits(Path folder, String name, String key) {
    boolean fits =
        !name.matches("\\.{0,2}|(?s).*\\x00.*") && !Files.isDirectory(folder.resolve(name));
    if (!fits) {
      Log.say("Left out of the inputs, because no file can have its name: " + bucket.url(key));
    }
    return fits;
  }

  private void fetch(S3Object object, Path file) throws IOException {
    try (InputStream in = bucket.open(object.key())) {
      Files.copy(in, file);
      Files.setLastModifiedTime(file, FileTime.from(object.lastModified()));
    } catch (NoSuchFileException deletedMeanwhile) {
      Log.say("Left out of the inputs: " + Disk.explain(deletedMeanwhile));
    }
  }
}
