package io.nightgrid.cli.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.storage.FolderJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FetchActionTest {
  @TempDir Path base;
  private FolderJob job;
  private FetchAction fetch;

  @BeforeEach
  void makeJob() throws Exception {
    job = new FolderJob(base.resolve("front offset"));
    fetch = new FetchAction(job.kubectl(), job.out(), job.err());
  }

  @Test
  void usersOwnFileIsKeptWithExitOneUntilOverwriteIsGiven() throws Exception {
    job.publish("d3plot", "solved");
    Path own = Files.writeString(base.resolve("d3plot"), "mine");

    assertThat(fetch.run("front", base, false)).isEqualTo(ExitCode.REFUSED);
    assertThat(own).hasContent("mine");
    assertThat(job.errors()).contains("Kept your own " + own, "--overwrite", "has not ended");

    assertThat(fetch.run("front", base, true)).isEqualTo(ExitCode.OK);
    assertThat(own).hasContent("solved");
    assertThat(job.printed()).endsWith("1 fetched, 0 up to date.\n");
    assertThat(job.errors()).contains("100% Fetching");
  }

  @Test
  void jobWithNoResultsSaysWhenTheyComeAndLeavesNoFolder() {
    assertThatThrownBy(() -> fetch.run("front", base.resolve("to"), false))
        .hasMessageContaining("first checkpoint");
    assertThat(base.resolve("to")).doesNotExist();
  }

  @Test
  void resultsAreNotFetchedOntoThemselves() throws Exception {
    job.publish("d3plot", "solved");
    Path link =
        Files.createSymbolicLink(base.resolve("link"), base.resolve("front offset/results/front"));

    assertThatThrownBy(() -> fetch.run("front", link, true)).hasMessageContaining("--to");
  }

  @Test
  void corruptResultIsReportedAndNotDelivered() throws Exception {
    job.publish("d3plot", "solved");
    Path result = base.resolve("front offset/results/front/d3plot");
    FileTime modified = Files.getLastModifiedTime(result);
    Files.setLastModifiedTime(Files.writeString(result, "rotten"), modified);

    assertThatThrownBy(() -> fetch.run("front", base.resolve("to"), false))
        .hasMessageContaining("d3plot does not match");
    assertThat(base.resolve("to/d3plot")).doesNotExist();
  }
}
