package io.nightgrid.storage.backend.folder;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.inputs.InputStager;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.NewestOutputsCheck;
import io.nightgrid.storage.results.PublishedResults;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsFolderOwner;
import io.nightgrid.storage.results.ResultsPublicationPlan;
import io.nightgrid.storage.store.CommitLineage;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.JobStoreCatalog;
import io.nightgrid.storage.store.RetiredStoreMarker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A job's folder on a file system that every host mounts. */
public final class SharedFolderStorage implements JobStorage {

  private final JobOrder job;
  private final Path folder;
  private final MainInputPath input;
  private final Path storeRoot;
  private final FolderStoreOpener stores;
  private final InputStager staging;

  public SharedFolderStorage(JobOrder job) throws JobSetupException {
    this.job = job;
    this.folder = Path.of(Objects.requireNonNull(job.storage().path()));
    this.input = MainInputPath.parse(job.input());
    this.storeRoot = folder.resolve(JobFolderLayout.STORES).resolve(job.uid());
    this.stores = new FolderStoreOpener(job, folder, input, storeRoot);
    this.staging =
        new InputStager(job, input, new FolderInputSource(folder), new FolderJobStore(storeRoot));
  }

  @Override
  public JobStore open() throws IOException, JobSetupException {
    return stores.open();
  }

  @Override
  public JobStore storeOf(String jobUid) {
    return new FolderJobStore(storeRoot.resolveSibling(jobUid));
  }

  @Override
  public PublishedResults results() {
    return new FolderResultsReader(resultsClaim());
  }

  private ResultsFolderClaim resultsClaim() {
    Path main = folder.resolve(input.folder()).resolve(JobFolderLayout.RESULTS).resolve(job.name());
    return new ResultsFolderClaim(main, ResultsFolderOwner.of(job));
  }

  @Override
  public InputStager inputs() {
    return staging;
  }

  @Override
  public void publish(
      List<ResultFile> results, CommitLineage lineage, NewestOutputsCheck newestCheck)
      throws IOException {
    var store = new FolderJobStore(storeRoot);
    if (RetiredStoreMarker.isPresentIn(store)) {
      return;
    }
    Path beside = folder.resolve(input.folder());
    Files.createDirectories(beside);
    FileSystemUtil.createSharedFolder(beside.resolve(JobFolderLayout.RESULTS));
    FolderResultsPublisher.publish(
        resultsClaim(), new ResultsPublicationPlan(job, results, lineage), store, newestCheck);
  }

  @Override
  public JobStoreCatalog catalog() {
    return new FolderStoreCatalog(folder);
  }
}
