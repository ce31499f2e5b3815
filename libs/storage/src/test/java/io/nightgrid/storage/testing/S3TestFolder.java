package io.nightgrid.storage.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.results.ResultsLedger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.core.sync.RequestBody;

/** A job's folder in the test server's bucket. */
public record S3TestFolder(SeaweedFsServer server, String prefix, Path scratch)
    implements TestJobFolder {
  @Override
  public void publishAsVersionOne(String uid, String name, String text) throws IOException {
    String key = prefix + "results/job/" + name;
    var metadata =
        Map.of(
            "nightgrid-job", uid,
            "nightgrid-name", UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString(),
            "nightgrid-crc32c",
                ContentDigest.of(Files.writeString(scratch.resolve("v1"), text)).crc32c());
    write("results/job/" + ResultsLedger.FILE, "{\"version\":1,\"files\":[]}");
    server.client.putObject(
        it -> it.bucket("crash").key(key).metadata(metadata), RequestBody.fromString(text));
  }

  @Override
  public JobOrder.Storage where() {
    return new JobOrder.Storage(null, server.folder(prefix));
  }

  @Override
  public void write(String name, String text) throws IOException {
    server.write(prefix + name, text);
  }

  @Override
  public String read(String name) throws IOException {
    return server.read(prefix + name);
  }

  @Override
  public List<String> list(String folder) throws IOException {
    int start = (prefix + folder).length();
    return server.list(prefix + folder).stream().map(it -> it.key().substring(start)).toList();
  }
}
