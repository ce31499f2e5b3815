package io.nightgrid.storage.testing;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.results.ResultsLedger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A job's folder on this file system. */
public record SharedTestFolder(Path folder) implements TestJobFolder {
  @Override
  public void publishAsVersionOne(String uid, String name, String text) throws IOException {
    write("results/job/" + name, text);
    Path file = folder.resolve("results/job/" + name);
    write(
        "results/job/" + ResultsLedger.FILE,
        """
        {"version":1,"files":[{"name":"%s","jobUid":"%s","digest":%s,"modified":"%s"}]}"""
            .formatted(
                name,
                uid,
                VersionedJson.write(ContentDigest.of(file)),
                Files.getLastModifiedTime(file)));
  }

  @Override
  public JobOrder.Storage where() {
    return new JobOrder.Storage(folder.toString(), null);
  }

  @Override
  public void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @Override
  public String read(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  @Override
  public List<String> list(String name) throws IOException {
    return JobFolderTestBase.filesIn(folder.resolve(name));
  }
}
