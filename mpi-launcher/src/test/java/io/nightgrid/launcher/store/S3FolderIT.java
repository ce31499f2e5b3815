package io.nightgrid.launcher.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.store.JobStorage.Result;
import io.nightgrid.order.JobOrder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

/** The contract, and what is particular to S3, on a real SeaweedFS. */
class S3FolderIT extends StorageContract {
  private final String prefix = "front offset/" + UUID.randomUUID() + "/";
  private Seaweed server;
  private JobOrder.S3 order;

  @BeforeEach
  void startServer() throws Exception {
    server = Seaweed.get();
    order = server.folder(prefix);
  }

  @Test
  void filesAreCompressedInTheStoreAndPlainAmongTheResults() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    String nodes = "       1       0.000000       0.000000\n".repeat(300_000);

    storage.publish(List.of(stored(storage.open(), "nodout", nodes)));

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
  void partsThatAKilledWriterLeftAreDroppedWhenTheJobFinishes() throws Exception {
    String key = prefix + ".nightgrid/uid/files/dump";
    Multipart.begin(server.bucket, key, Map.of()).add(RequestBody.fromString("half"));
    assertThat(openUploads()).isOne();

    storage("uid", "main.k").retire(List.of(), Instant.now());

    assertThat(openUploads()).isZero();
  }

  @Test
  void wrongKeyFailsANewJobButOnlyInterruptsOneThatMayHaveWork() {
    var wrong = Map.of("AWS_ACCESS_KEY_ID", "test-id", "AWS_SECRET_ACCESS_KEY", "expired");

    assertThatThrownBy(() -> JobStorage.of(job(1), wrong).open())
        .isInstanceOf(JobException.class)
        .hasMessageContainingAll("SignatureDoesNotMatch", "Secret keys")
        .hasMessageNotContainingAny("test-id", "expired");
    assertThatThrownBy(() -> JobStorage.of(job(2), wrong).open()).isInstanceOf(IOException.class);
  }

  @Test
  void keyThatEndsInALineBreakWorks() throws Exception {
    var typed =
        Map.of("AWS_ACCESS_KEY_ID", "test-id\n", "AWS_SECRET_ACCESS_KEY", "test-secret\r\n");

    assertThat(JobStorage.of(job(1), typed).open().createIfAbsent("manifests/1", "")).isTrue();
  }

  @Test
  void mistypedBucketIsNamedAndNotCreated() {
    order = new JobOrder.S3("s3://carsh/x", order.endpoint(), order.region(), "keys");

    assertThatThrownBy(() -> storage("uid", "").open())
        .isInstanceOf(JobException.class)
        .hasMessageContainingAll("s3://carsh/x", "NoSuchBucket", "spec.storage.s3");
    assertThat(server.bucket.client().listBuckets().buckets()).hasSize(1);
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
    Digest digest = first.open().upload(file, Long.MAX_VALUE, "files/huge");

    first.publish(List.of(new Result("d3plot", "files/huge", digest)));
    storage("second", "main.k").publish(List.of());

    try (var in = server.bucket.open(prefix + "results/job/earlier-first/d3plot")) {
      assertThat(Digest.copy(in, Long.MAX_VALUE, OutputStream.nullOutputStream()))
          .isEqualTo(Digest.of(file));
    }
  }

  private int openUploads() {
    var s3 = server.bucket.client();
    return s3.listMultipartUploads(it -> it.bucket("crash").prefix(prefix)).uploads().size();
  }

  private JobOrder job(int attempt) {
    return new JobOrder("job", "uid", attempt, 1, 1, where(), "", List.of(), Map.of(), 0);
  }

  @Override
  JobOrder.Storage where() {
    return new JobOrder.Storage(null, order);
  }

  @Override
  void write(String name, String text) throws IOException {
    server.write(prefix + name, text);
  }

  @Override
  String read(String name) throws IOException {
    return server.read(prefix + name);
  }

  @Override
  List<String> list(String folder) throws IOException {
    int start = (prefix + folder).length();
    return server.list(prefix + folder).stream().map(it -> it.key().substring(start)).toList();
  }
}
