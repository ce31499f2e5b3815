package io.nightgrid.launcher.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
  private Seaweed server;

  @BeforeEach
  void startServer() throws Exception {
    server = Seaweed.get();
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
    var readings = new Readings();
    var uploader = new S3Uploader(server.folder(prefix), Seaweed.CREDENTIALS, readings);

    assertThatThrownBy(() -> uploader.send(local, listOf(local), false))
        .hasMessageContainingAll("main.k", "--overwrite")
        .hasMessageNotContaining("same.k");
    assertThat(list("")).containsOnly("main.k", "same.k");

    assertThat(uploader.send(local, listOf(local), true)).isEqualTo(2);
    assertThat(readings.done).isEqualTo(readings.total).isEqualTo(19);
    assertThat(list(""))
        .containsOnly(
            "main.k", "same.k", "mesh é/a b.k", InputList.nameOf(listOf(local).id()).toString());

    Files.writeString(local.resolve("main.k"), "MAIN.K");
    assertThat(uploader.send(local, listOf(local), false)).isOne();
    assertThat(read("main.k")).isEqualTo("MAIN.K");
  }

  private static InputList listOf(Path folder) throws Exception {
    return new InputRecorder(JobStorageFactory.inputsInFolder(folder), 1, Set.of(), warning -> {})
        .record(
            InputPath.parse("main.k"), InputSelection.DEFAULT, InputAnalysis.UNKNOWN, List.of());
  }

  @Override
  protected TestJobFolder jobFolder() {
    return new S3TestFolder(server, prefix, scratch);
  }
}
