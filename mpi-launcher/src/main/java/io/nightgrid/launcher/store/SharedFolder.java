package io.nightgrid.launcher.store;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A job's folder on a file system that every host mounts. */
final class SharedFolder implements JobStorage {

  private final JobOrder job;
  private final Path folder;
  private final InputPath input;
  private final Path storeRoot;
  private final FolderStores stores;
  private final Staging staging;

  SharedFolder(JobOrder job) throws JobException {
    this.job = job;
    this.folder = Path.of(Objects.requireNonNull(job.storage().path()));
    this.input = InputPath.parse(job.input());
    this.storeRoot = folder.resolve(JobFolderLayout.STORES).resolve(job.uid());
    this.stores = new FolderStores(job, folder, input, storeRoot);
    this.staging = new Staging(job, input, new FolderInputs(folder), new DirectoryStore(storeRoot));
  }

  @Override
  public Store open() throws IOException, JobException {
    return stores.open();
  }

  @Override
  public Store storeOf(String jobUid) {
    return new DirectoryStore(storeRoot.resolveSibling(jobUid));
  }

  @Override
  public Published results() {
    return new PublishedFolder(resultsClaim());
  }

  private ResultsFolderClaim resultsClaim() {
    Path main = folder.resolve(input.folder()).resolve(JobFolderLayout.RESULTS).resolve(job.name());
    return new ResultsFolderClaim(main, ResultsOwner.of(job));
  }

  @Override
  public Staging inputs() {
    return staging;
  }

  @Override
  public void publish(List<ResultFile> results, Lineage lineage, NewestOutputsCheck standing)
      throws IOException {
    var store = new DirectoryStore(storeRoot);
    if (Retired.is(store)) {
      return;
    }
    Path beside = folder.resolve(input.folder());
    Files.createDirectories(beside);
    Disk.createSharedFolder(beside.resolve(JobFolderLayout.RESULTS));
    ResultsFolder.publish(resultsClaim(), new Publication(job, results, lineage), store, standing);
  }

  @Override
  public StoreCatalog catalog() {
    return new FolderStoreCatalog(folder);
  }
}
