package io.nightgrid.storage.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.s3client.S3ClientFactory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A real SeaweedFS with one bucket, started on first use. It goes when the JVM exits. */
public final class SeaweedFsServer {
  public static final Map<String, String> CREDENTIALS =
      Map.of("AWS_ACCESS_KEY_ID", "test-id", "AWS_SECRET_ACCESS_KEY", "test-secret");

  private static SeaweedFsServer shared;

  private final int port = ThreadLocalRandom.current().nextInt(2000, 3000) * 10;
  private final Process server;
  public final S3Client client;
  public final S3Bucket bucket;

  private SeaweedFsServer() throws IOException, JobSetupException {
    Path folder = Files.createTempDirectory("nightgrid-s3-");
    Path log = folder.resolve("log");
    String script = System.getProperty("nightgrid.checkout") + "/hack/s3-server";
    // The script removes the folder once its input closes, however this JVM ends.
    server =
        new ProcessBuilder(script, folder.toString(), "" + port)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    client = S3ClientFactory.of(folder(""), CREDENTIALS);
    bucket = new S3Bucket(client, "crash");
    await()
        .atMost(Duration.ofMinutes(3))
        .ignoreExceptionsInstanceOf(IOException.class)
        .failFast(() -> assertThat(server.isAlive()).as("See " + log).isTrue())
        .until(() -> bucket.call("", s3 -> s3.createBucket(it -> it.bucket("crash"))) != null);
  }

  public static synchronized SeaweedFsServer get() throws IOException, JobSetupException {
    if (shared == null) {
      shared = new SeaweedFsServer();
    }
    return shared;
  }

  public JobOrder.S3 folder(String name) {
    return new JobOrder.S3("s3://crash/" + name, "http://127.0.0.1:" + port, "us-east-1", "keys");
  }

  public void write(String key, String text) throws IOException {
    bucket.call(
        key, s3 -> s3.putObject(it -> it.bucket("crash").key(key), RequestBody.fromString(text)));
  }

  public String read(String key) throws IOException {
    try (InputStream in = bucket.open(key)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  public List<S3Object> list(String prefix) throws IOException {
    return bucket.listAll(prefix);
  }
}
