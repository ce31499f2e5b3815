package io.nightgrid.storage.backend.folder;

import static java.util.stream.Collectors.joining;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.backend.JobStorage.NewestOutputsCheck;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.inputs.InputStager;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.inputs.MissingMountCheck;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.PublishedResults;
import io.nightgrid.storage.results.PublishingJob;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsPublicationPlan;
import io.nightgrid.storage.store.CommitLineage;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.JobStoreCatalog;
import io.nightgrid.storage.store.RetiredStoreMarker;
import io.nightgrid.storage.store.StoreJobRecord;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's folder on a file system that every host mounts. */
public final class SharedFolderStorage implements JobStorage {

  private static final String GROUPS_HINT =
      "A job gets only those of its user's groups that its namespace is granted, so an"
          + " administrator may have to add the folder's group to nightgrid.io/groups.";

  private final JobOrder job;
  private final Path folder;
  private final MainInputPath input;
  private final Path storeRoot;
  private final JobStore store;
  private final InputStager stager;
  private volatile @Nullable FolderId firstOpened;

  public SharedFolderStorage(JobOrder job) throws JobSetupException {
    this.job = job;
    this.folder = Path.of(Objects.requireNonNull(job.storage().path()));
    this.input = MainInputPath.parse(job.input());
    this.storeRoot = new FolderStoreCatalog(folder).rootOf(job.uid());
    this.store = new FolderJobStore(storeRoot);
    this.stager = new InputStager(job, input, new FolderInputSource(folder), store);
  }

  /** Makes the store, and makes it again if it has been removed. */
  @Override
  public JobStore open() throws IOException {
    FolderId known = firstOpened;
    if (known == null) {
      checkEnterable();
      known = FolderId.of(folder);
    } else {
      checkStillMounted(known);
    }
    createStore();
    firstOpened = known;
    StoreJobRecord.record(store, job);
    return store;
  }

  @Override
  public PublishedResults results() {
    return new FolderResultsReader(resultsClaim());
  }

  private ResultsFolderClaim resultsClaim() {
    Path main = folder.resolve(input.folder()).resolve(JobFolderLayout.RESULTS).resolve(job.name());
    return new ResultsFolderClaim(main, PublishingJob.of(job));
  }

  @Override
  public InputStager inputs() {
    return stager;
  }

  @Override
  public void publish(
      List<ResultFile> results,
      CommitLineage lineage,
      ResultContentSource source,
      NewestOutputsCheck newestCheck)
      throws IOException {

    if (RetiredStoreMarker.isPresentIn(store)) {
      return;
    }
    Path beside = folder.resolve(input.folder());
    Files.createDirectories(beside);
    FileSystemUtil.createSharedFolder(beside.resolve(JobFolderLayout.RESULTS));
    FolderResultsPublisher.publish(
        resultsClaim(),
        new ResultsPublicationPlan(job, results, lineage),
        new FolderResultWriter(source, storeRoot, job.attempt()),
        newestCheck);
  }

  @Override
  public JobStoreCatalog catalog() {
    return new FolderStoreCatalog(folder);
  }

  private void checkEnterable() throws IOException {
    if (!Files.isDirectory(folder) || !Files.isExecutable(folder)) {
      throw folderFault(
          ("The job's folder %s does not exist, or %s may not enter it. %s Otherwise correct"
                  + " spec.storage.path, or mount the folder on every host.")
              .formatted(folder, userAndGroups(), GROUPS_HINT));
    }
  }

  @Override
  public void checkFolder() throws IOException {
    checkEnterable();
    if (Files.exists(storeRoot)) {
      return;
    }
    String list = job.submission().inputList();
    if (list != null && !Files.exists(folder.resolve(InputFileList.nameOf(list)))) {
      throw folderFault(
          ("The job's folder %s holds no list of the job's inputs, so this host may see an empty"
                  + " mount point or a stale copy. Mount the folder on every host. If the list was"
                  + " deleted, as by git clean, retry the job.")
              .formatted(folder));
    }
    if (list == null) {
      checkFolderWithoutList();
    }
  }

  private void checkFolderWithoutList() throws IOException {
    MissingMountCheck.HOST.check(folder);
    Path mainInput = input.folder().resolve(input.name());
    // A job with no input passes, since its folder stands for one. So does a new job whose folder
    // has other files: its input is misspelled, which staging reports.
    boolean isMounted = job.attempt() == 1 && holdsAnything();
    if (!isMounted && !Files.exists(folder.resolve(mainInput))) {
      throw folderFault(
          ("The job's folder %s holds neither its store nor its input %s. Mount the folder on every"
                  + " host, or correct spec.input.")
              .formatted(folder, mainInput));
    }
  }

  private boolean holdsAnything() {
    String[] entries = folder.toFile().list();
    return entries != null && entries.length > 0;
  }

  /** A folder that is not empty is mounted, so the fault concerns only this job. */
  private HostFaultException folderFault(String message) {
    return holdsAnything()
        ? new HostFaultException(Missing.JOB_FILE, message)
        : new HostFaultException(
            Missing.FOLDER, MissingMountCheck.missingPartOf(folder).toString(), message);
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

  private void createStore() throws IOException {
    try {
      FileSystemUtil.createSharedFolder(FileSystemUtil.parentOf(storeRoot));
      // Checkpoints hold copies of inputs that only their owner may read.
      Files.createDirectories(storeRoot, UnixFileMode.atMost(UnixFileMode.OWNER_ALL));
    } catch (AccessDeniedException e) {
      throw folderFault(
          ("Checkpoints go to %s, which %s may not create. %s Otherwise let that user write there,"
                  + " or correct spec.runAs.")
              .formatted(e.getFile(), userAndGroups(), GROUPS_HINT));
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
