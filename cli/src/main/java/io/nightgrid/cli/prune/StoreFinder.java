package io.nightgrid.cli.prune;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.DynaJobSpec.Storage;
import io.nightgrid.api.v1alpha1.S3Storage;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.storage.JobStorageLocator;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.storage.backend.folder.FolderStoreCatalog;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.store.JobStoreCatalog;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Finds the folders that may hold stores.
 *
 * @param warn is told of a job's folder that can't be reached
 */
record StoreFinder(Kubectl kubectl, StoreSearchOptions options, Consumer<String> warn) {
  List<JobStoreCatalog> find(List<DynaJobView> jobs) throws IOException {
    var catalogs = new ArrayList<JobStoreCatalog>();
    if (options.folders.isEmpty()) {
      catalogs.addAll(foldersOf(jobs));
      catalogs.add(new FolderStoreCatalog(Path.of("").toAbsolutePath()));
    }
    for (String folder : options.folders) {
      boolean isS3 = folder.toLowerCase(Locale.ROOT).startsWith("s3://");
      catalogs.addAll(isS3 ? List.of(inBucket(folder)) : below(Path.of(folder)));
    }
    return catalogs;
  }

  private List<JobStoreCatalog> foldersOf(List<DynaJobView> jobs) {
    var catalogs = new ArrayList<JobStoreCatalog>();
    var seen = new HashSet<Storage>();
    for (DynaJobView job : jobs) {
      try {
        if (seen.add(job.spec().storage())) {
          catalogs.add(new JobStorageLocator(kubectl, job).storage().catalog());
        }
      } catch (CommandException e) {
        warn.accept(String.valueOf(e.getMessage()));
      }
    }
    return catalogs;
  }

  private JobStoreCatalog inBucket(String url) {
    if (options.secret == null) {
      throw CommandException.usage(
          "Give --s3-secret, the Secret that holds the key for %s.".formatted(url));
    }
    var s3 = new S3Storage(url, options.endpoint, options.region, options.secret);
    ObjectNode job = ApiJson.object();
    job.withObjectProperty("spec").set("storage", ApiJson.toTree(new Storage(null, s3)));
    return new JobStorageLocator(kubectl, DynaJobView.of(job)).storage().catalog();
  }

  private static List<JobStoreCatalog> below(Path top) throws IOException {
    if (!Files.isDirectory(top) || !Files.isReadable(top)) {
      throw CommandException.refused(
          "%s is not a folder that you can read. Correct --folder.".formatted(top));
    }
    Path start = top.toRealPath();
    var catalogs = new ArrayList<JobStoreCatalog>();
    Files.walkFileTree(
        start,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            // Hidden folders are the stores themselves, or such as .git and .snapshot.
            if (!folder.equals(start) && String.valueOf(folder.getFileName()).startsWith(".")) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            if (Files.isDirectory(folder.resolve(JobFolderLayout.STORES))) {
              catalogs.add(new FolderStoreCatalog(folder));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path anotherUsers, IOException e) {
            return FileVisitResult.CONTINUE;
          }
        });
    return catalogs;
  }
}
