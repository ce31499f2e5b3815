package io.nightgrid.storage.testing;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileRange;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.files.SparseOutputStream;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsLedger;
import io.nightgrid.storage.store.CommitLineage;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.StoredPiece;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Sets up jobs and results for tests that run against every kind of storage. */
public abstract class JobFolderTestBase {
  protected static final String ODD = "O'Brien's étude/a+b %20 #1?&.k";

  @TempDir protected Path scratch;

  protected abstract TestJobFolder jobFolder();

  protected JobOrder.Storage where() {
    return jobFolder().where();
  }

  protected void write(String name, String text) throws IOException {
    jobFolder().write(name, text);
  }

  protected String read(String name) throws IOException {
    return jobFolder().read(name);
  }

  protected List<String> list(String folder) throws IOException {
    return jobFolder().list(folder);
  }

  protected JobStorage storage(String uid, String input) throws JobSetupException {
    return storage("job", uid, 1, input);
  }

  protected JobStorage storage(String name, String uid, int attempt, String input)
      throws JobSetupException {
    var job = order(name, uid, attempt, where(), input, JobOrder.Submission.UNKNOWN);
    return JobStorageFactory.forJob(job, SeaweedFsServer.CREDENTIALS);
  }

  protected ResultFile stored(JobStore store, String name, String text) throws IOException {
    String key = "files/" + UUID.randomUUID();
    Path source = Files.writeString(scratch.resolve("output"), text);
    return plainResult(name, key, upload(store, source, key));
  }

  protected ResultFile publish(JobStorage storage, String name, String text) throws Exception {
    ResultFile result = stored(storage.open(), name, text);
    publish(storage, List.of(result));
    return result;
  }

  public static List<String> filesIn(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).map(f -> folder.relativize(f).toString()).toList();
    }
  }

  protected List<String> results(String folder) throws IOException {
    return list("results/" + folder + "/").stream()
        .filter(name -> !name.equals(ResultsLedger.FILE))
        .toList();
  }

  protected JobStorage job(String uid, int createdAt, int attempt)
      throws IOException, JobSetupException {
    write("main.k", "");
    return JobStorageFactory.forJob(
        order(where(), uid, createdAt, attempt), SeaweedFsServer.CREDENTIALS);
  }

  public static JobOrder order(JobOrder.Storage where, String uid, int createdAt, int attempt) {
    var submission =
        new JobOrder.Submission(
            "crash",
            Instant.ofEpochSecond(createdAt),
            null,
            null,
            0,
            null,
            false,
            false,
            List.of(),
            List.of());
    return order("job", uid, attempt, where, "main.k", submission);
  }

  public static JobOrder order(
      String name,
      String uid,
      int attempt,
      JobOrder.Storage where,
      String input,
      JobOrder.Submission submission) {
    return new JobOrder(
        name,
        uid,
        attempt,
        1,
        1,
        where,
        input,
        List.of(),
        Map.of(),
        0,
        null,
        List.of(),
        0,
        null,
        List.of(),
        Map.of(),
        JobOrder.Checkpointing.AUTO,
        submission);
  }

  public static ContentDigest upload(JobStore store, Path source, String key) throws IOException {
    return store.upload(FileRange.of(source, 0, Long.MAX_VALUE), key);
  }

  public static ContentDigest download(JobStore store, String key, Path target) throws IOException {
    try (OutputStream out = SparseOutputStream.to(target)) {
      return store.download(key, out);
    }
  }

  public static ResultFile plainResult(String name, String key, ContentDigest digest) {
    return result(name, key, digest, PathAttributes.PLAIN_FILE, CommitLineage.Commit.START);
  }

  public static ResultFile result(
      String name,
      String key,
      ContentDigest digest,
      PathAttributes attributes,
      CommitLineage.Commit commit) {
    var pieces = List.of(new StoredPiece(key, digest, null));
    return new ResultFile(name, key, digest, attributes, commit, pieces, null);
  }

  public static ResultContentSource fromStore(JobStorage storage) throws IOException {
    try {
      return new ResultContentSource(storage.open(), false);
    } catch (JobSetupException e) {
      throw new IOException(e);
    }
  }

  /** Publishes files that no others can follow. */
  public static void publish(JobStorage storage, List<ResultFile> results) throws IOException {
    storage.publish(results, CommitLineage.NONE, fromStore(storage), () -> true);
  }
}
