package io.nightgrid.cli.submit.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.SampleJobs;
import io.nightgrid.cli.submit.options.JobInputOptions;
import io.nightgrid.cli.submit.options.JobSpecOptions;
import io.nightgrid.cli.submit.options.JobStartOptions;
import io.nightgrid.cli.submit.options.S3UploadOptions;
import io.nightgrid.cli.submit.options.SubmitRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which local folder a restart of a job in S3 uploads. */
class RestartDrafterTest {
  private final JobInputOptions inputs = new JobInputOptions();

  @TempDir Path folder;

  @BeforeEach
  void writeARestartDeck() throws IOException {
    inputs.restartFrom = "roof";
    inputs.restartDeck = Files.writeString(folder.resolve("longer.k"), "*KEYWORD\n*END\n");
  }

  @Test
  void folderThatOnlyHappensToHoldTheDeckIsRefused() {
    assertThatThrownBy(this::draft)
        .isInstanceOf(CommandException.class)
        .hasMessageContainingAll(folder.toString(), "lacks main.k", "--folder");
  }

  @Test
  void folderWithTheJobsInputIsTaken() throws IOException {
    Files.createFile(folder.resolve("main.k"));

    assertThat(draft().folder()).isEqualTo(folder);
  }

  @Test
  void folderThatIsNamedNeedsOnlyTheDeck() {
    inputs.folder = folder;

    assertThat(draft().specTree().at("/restartFrom/deck").asText()).isEqualTo("longer.k");
  }

  private JobDraft draft() {
    var request =
        new SubmitRequest(
            List.of(),
            List.of(),
            inputs,
            new JobSpecOptions(),
            new JobStartOptions(),
            new S3UploadOptions());
    String spec = "'input': 'main.k', 'storage': {'s3': {'url': 's3://crash/roof'}}";
    return new RestartDrafter(request, "roof")
        .inheritFrom(SampleJobs.ended("roof", spec, "Succeeded"));
  }
}
