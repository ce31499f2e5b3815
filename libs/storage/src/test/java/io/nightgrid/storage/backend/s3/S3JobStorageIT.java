package io.nightgrid.storage.backend.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.backend.ResultsContract;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.PublishingJob;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsPublicationPlan;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.s3client.S3MultipartUpload;
import io.nightgrid.storage.store.CommitLineage;
import io.nightgrid.storage.testing.JobFolderTestBase;
import io.nightgrid.storage.testing.S3TestFolder;
import io.nightgrid.storage.testing.SeaweedFsServer;
import io.nightgrid.storage.testing.TestJobFolder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** The contract, and what is particular to S3, on a real SeaweedFS. */
class S3JobStorageIT extends ResultsContract {
  private final String prefix = "front offset/" + UUID.randomUUID() + "/";
  private SeaweedFsServer server;
  private JobOrder.S3 order;

  @BeforeEach
  void startServer() throws Exception {
    server = SeaweedFsServer.get();
    order = server.folder(prefix);
  }

  @Test
  void filesAreCompressedInTheStoreAndPlainAmongTheResults() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    String nodes = "       1       0.000000       0.000000\n".repeat(300_000);

    publish(storage, List.of(stored(storage.open(), "nodout", nodes)));

    assertThat(server.list(prefix + ".nightgrid/uid/files/").get(0).size()).isLessThan(100_000);
    assertThat(read("results/job/nodout").equals(nodes)).isTrue();
  }

  @Test
  void listingsGoOnPastOnePage() throws Exception {
    List<String> names = IntStream.range(0, 1003).mapToObj(n -> "part-" + n).toList();
    for (String name : names) {
      write(name, "");
    }

    assertThat(list("")).hasSameElementsAs(names);
    assertThat(server.bucket.listFolder(prefix).objects()).hasSize(1003);
  }

  @Test
  void partsThatAKilledWriterLeftCanBeDropped() throws Exception {
    String key = prefix + ".nightgrid/uid/files/dump";
    S3MultipartUpload.begin(server.bucket, key, Map.of()).add(RequestBody.fromString("half"));
    assertThat(openUploads()).isOne();

    storage("uid", "main.k").open().dropUnfinishedUploads();

    assertThat(openUploads()).isZero();
  }

  @Test
  void wrongKeyFailsANewJobButOnlyInterruptsOneThatMayHaveWork() {
    var wrong = Map.of("AWS_ACCESS_KEY_ID", "test-id", "AWS_SECRET_ACCESS_KEY", "expired");

    assertThatThrownBy(() -> JobStorageFactory.forJob(job(1), wrong).open())
        .isInstanceOf(JobSetupException.class)
        .hasMessageContainingAll("SignatureDoesNotMatch", "Secret keys")
        .hasMessageNotContainingAny("test-id", "expired");
    assertThatThrownBy(() -> JobStorageFactory.forJob(job(2), wrong).open())
        .isInstanceOf(IOException.class);
  }

  @Test
  void keyThatEndsInALineBreakWorks() throws Exception {
    var typed =
        Map.of("AWS_ACCESS_KEY_ID", "test-id\n", "AWS_SECRET_ACCESS_KEY", "test-secret\r\n");

    assertThat(JobStorageFactory.forJob(job(1), typed).open().createIfAbsent("manifests/1", ""))
        .isTrue();
  }

  @Test
  void mistypedBucketIsNamedAndNotCreated() {
    order = new JobOrder.S3("s3://carsh/x", order.endpoint(), order.region(), "keys");

    assertThatThrownBy(() -> storage("uid", "").open())
        .isInstanceOf(JobSetupException.class)
        .hasMessageContainingAll("s3://carsh/x", "NoSuchBucket", "spec.storage.s3");
    assertThat(server.client.listBuckets().buckets()).hasSize(1);
  }

  /** The size decides whether the result goes in one request or in parts. */
  @ParameterizedTest
  @CsvSource({"false,1", "true,1", "false,9000000", "true,9000000"})
  void uploadThatRacesWithPublishingIsNeverReplaced(boolean publishedBefore, int size)
      throws Exception {
    JobStorage storage = storage("uid", "main.k");
    if (publishedBefore) {
      publish(storage, List.of(stored(storage.open(), "plot", "old")));
    }
    String text = "x".repeat(size);
    ResultFile plot = stored(storage.open(), "plot", text);
    // The store is read after the results are listed, and before the write.
    var store =
        new S3JobStore(uploadingAtFirstRead("results/job/plot"), prefix + ".nightgrid/uid/");

    new S3ResultsPublisher(server.bucket, prefix + "results/job/", PublishingJob.of(job(1)))
        .publish(
            new ResultsPublicationPlan(job(1), List.of(plot), CommitLineage.NONE),
            new ResultContentSource(store, false),
            () -> true);

    assertThat(read("results/job/plot.kept").equals("mine")).isTrue();
    assertThat(read("results/job/plot").equals(text)).isTrue();
  }

  @Test
  void uploadOverAnOutdatedResultIsNotDeletedWithIt() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    publish(storage, List.of(stored(storage.open(), "outdated", "old")));
    ResultFile plot = stored(storage.open(), "plot", "new");

    // The question comes after the listing.
    storage.publish(
        List.of(plot),
        CommitLineage.NONE,
        fromStore(storage),
        () -> {
          write("results/job/outdated", "mine");
          return true;
        });

    assertThat(read("results/job/outdated")).isEqualTo("mine");
  }

  /** Returns the real bucket, to which the user uploads just before it is first used. */
  private S3Bucket uploadingAtFirstRead(String name) {
    var uploaded = new AtomicBoolean();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (!uploaded.getAndSet(true)) {
            write(name, "mine");
          }
          return method.invoke(server.client, arguments);
        };
    var types = new Class<?>[] {S3Client.class};
    return new S3Bucket(
        (S3Client) Proxy.newProxyInstance(getClass().getClassLoader(), types, handler), "crash");
  }

  /** It takes minutes and 11 GB of disk. */
  @Test
  @Tag("huge")
  void fileOverFiveGigabytesIsStoredPublishedAndSetAside() throws Exception {
    Path file = scratch.resolve("huge");
    try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.seek((5L << 30) + 12_345);
      sparse.writeUTF("end");
    }
    JobStorage first = storage("first", "main.k");
    ContentDigest digest = JobFolderTestBase.upload(first.open(), file, "files/huge");

    publish(first, List.of(plainResult("d3plot", "files/huge", digest)));
    publish(storage("second", "main.k"), List.of());

    try (var in = server.bucket.open(prefix + "results/job.job-first/d3plot")) {
      assertThat(ContentDigest.of(in)).isEqualTo(ContentDigest.of(file));
    }
  }

  private int openUploads() {
    var s3 = server.client;
    return s3.listMultipartUploads(it -> it.bucket("crash").prefix(prefix)).uploads().size();
  }

  private JobOrder job(int attempt) {
    return order("job", "uid", attempt, where(), "", JobOrder.Submission.UNKNOWN);
  }

  @Override
  protected TestJobFolder jobFolder() {
    return new S3TestFolder(server, prefix, scratch);
  }

  @Override
  protected JobOrder.Storage where() {
    return new JobOrder.Storage(null, order);
  }
}
