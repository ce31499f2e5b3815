package io.nightgrid.cli.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.inputs.InputListRecorder;
import io.nightgrid.storage.inputs.InputSelectionRules;
import io.nightgrid.storage.inputs.MainInputAnalysis;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.testing.S3TestFolder;
import io.nightgrid.storage.testing.SeaweedFsServer;
import io.nightgrid.storage.testing.TestJobFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Downloads and uploads on a real SeaweedFS. */
class S3TransferIT extends DownloadContract {
  private final String prefix = "front offset/" + UUID.randomUUID() + "/";
  private SeaweedFsServer server;

  @BeforeEach
  void startServer() throws Exception {
    server = SeaweedFsServer.get();
  }

  @Test
  void inputsAreUploadedOnceAndAnObjectOfTheUsersIsReplacedOnlyWhenAsked() throws Exception {
    Path local = Files.createDirectories(scratch.resolve("front é"));
    for (String name : List.of("main.k", "mesh é/a b.k", "same.k", "results/old/d3plot")) {
      Files.createDirectories(local.resolve(name).getParent());
      Files.writeString(local.resolve(name), name);
    }
    write("same.k", "same.k");
    write("main.k", "mine");
    var readings = new RecordingTransferListener();
    var uploader = new S3InputSender(server.folder(prefix), SeaweedFsServer.CREDENTIALS, readings);

    assertThatThrownBy(() -> uploader.send(local, listOf(local), false))
        .hasMessageContainingAll("main.k", "--overwrite")
        .hasMessageNotContaining("same.k");
    assertThat(list("")).containsOnly("main.k", "same.k");

    assertThat(uploader.send(local, listOf(local), true)).isEqualTo(2);
    assertThat(readings.done).isEqualTo(readings.total).isEqualTo(19);
    assertThat(list(""))
        .containsOnly(
            "main.k",
            "same.k",
            "mesh é/a b.k",
            InputFileList.nameOf(listOf(local).id()).toString());

    Files.writeString(local.resolve("main.k"), "MAIN.K");
    assertThat(uploader.send(local, listOf(local), false)).isOne();
    assertThat(read("main.k")).isEqualTo("MAIN.K");
  }

  private static InputFileList listOf(Path folder) throws Exception {
    return new InputListRecorder(
            JobStorageFactory.inputsInFolder(folder), 1, Set.of(), warning -> {})
        .record(
            MainInputPath.parse("main.k"),
            InputSelectionRules.DEFAULT,
            MainInputAnalysis.UNKNOWN,
            List.of());
  }

  @Override
  protected TestJobFolder jobFolder() {
    return new S3TestFolder(server, prefix, scratch);
  }
}
