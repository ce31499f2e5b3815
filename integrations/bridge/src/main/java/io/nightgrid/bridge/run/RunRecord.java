package io.nightgrid.bridge.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.JobAllocation;
import io.nightgrid.common.AtomicFiles;
import io.nightgrid.common.Sha256;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.backend.folder.FolderStoreCatalog;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.results.ResultsLedger;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a line that has been borrowed leaves in its folder, for the script's later runs.
 *
 * @param startId the run of the script that has last written this
 * @param hadResults whether the folder {@code results} is the user's own
 * @param storeUid null until the job has a DynaJob
 * @param failedResumes how many starts on the cluster could not get the solver going
 * @param exitCode null until the solver has ended
 * @param outputs what it left when it ended
 */
record RunRecord(
    int version,
    String runId,
    String startId,
    Instant createdAt,
    boolean hadResults,
    RunRequest.Work work,
    @Nullable String storeUid,
    int failedResumes,
    @Nullable Integer exitCode,
    List<ResultsLedger.WrittenFile> outputs) {
  static final int VERSION = 1;

  /** Another line, or the same with other arguments, has another file. */
  static Path fileOf(Path folder, JobAllocation allocation, List<String> words) {
    String line = HexFormat.of().formatHex(Sha256.of(String.join("\0", words)), 0, 6);
    return folder
        .resolve(JobFolderLayout.STORES)
        .resolve("batch-%s-%s.json".formatted(allocation.key(), line));
  }

  static Optional<RunRecord> read(Path file) throws IOException {
    try {
      return Files.exists(file)
          ? Optional.of(VersionedJson.read(Files.readString(file), RunRecord.class, VERSION))
          : Optional.empty();
    } catch (WireFormatException e) {
      throw new IOException(
          "%s: %s Remove it to start from the beginning.".formatted(file, e.getMessage()), e);
    }
  }

  RunRecord writeTo(Path file) throws IOException {
    AtomicFiles.replace(
        file, draft -> AtomicFiles.createPrivate(draft, VersionedJson.write(this).getBytes(UTF_8)));
    return this;
  }

  RunRecord withStore(String uid) {
    return new RunRecord(
        VERSION, runId, startId, createdAt, hadResults, work, uid, 0, null, List.of());
  }

  RunRecord afterFailedResume() {
    return new RunRecord(
        VERSION,
        runId,
        startId,
        createdAt,
        hadResults,
        work,
        storeUid,
        failedResumes + 1,
        null,
        List.of());
  }

  RunRecord ended(String start, int code, List<ResultsLedger.WrittenFile> files) {
    return new RunRecord(
        VERSION, runId, start, createdAt, hadResults, work, storeUid, failedResumes, code, files);
  }

  Path folder() {
    return Path.of(work.folder());
  }

  /** Returns the order of an attempt outside Nightgrid's hosts. */
  JobOrder order(JobAllocation allocation, String namespace, int attempt) {
    UnixIdentity self = UnixIdentity.current();
    return new JobOrder(
        RunRequest.nameOf(allocation.jobId(), runId),
        Objects.requireNonNull(storeUid),
        attempt,
        self.user(),
        self.group(),
        new JobOrder.Storage(work.folder(), null),
        work.input(),
        work.args(),
        Map.of(),
        0,
        null,
        List.of(),
        0,
        null,
        List.of(),
        Map.of(),
        JobOrder.Checkpointing.AUTO,
        new JobOrder.Submission(
            namespace,
            createdAt,
            work.inputList(),
            work.umask(),
            0,
            null,
            false,
            false,
            List.of(),
            List.of()));
  }

  JobStore store() {
    return new FolderStoreCatalog(folder()).storeOf(Objects.requireNonNull(storeUid));
  }
}
