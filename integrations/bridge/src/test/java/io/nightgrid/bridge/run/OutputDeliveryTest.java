package io.nightgrid.bridge.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.JobAllocation;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.checkpoint.CheckpointKeyLayout;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestJournal;
import io.nightgrid.storage.checkpoint.OutputWritePattern;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileRange;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.store.CommitLineage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputDeliveryTest {
  private static final JobAllocation JOB =
      new JobAllocation("7", "test-7", "main", "1/9", true, 1, List::of);

  @TempDir Path folder;
  @TempDir Path scratch;
  private RunRecord run;
  private OutputDelivery delivery;

  @BeforeEach
  void finishARun() throws Exception {
    Files.writeString(folder.resolve("main.k"), "deck");
    var work =
        new RunRequest.Work("dyna", folder.toString(), "main.k", List.of(), 1, "list", "022");
    run =
        new RunRecord(1, "0123abcd", "0/5", Instant.EPOCH, false, work, "uid", 0, null, List.of());
    delivery = new OutputDelivery(JOB, RunRecord.fileOf(folder, JOB, List.of("mppdyna")));
    JobStorage storage = JobStorageFactory.forJob(run.order(JOB, "batch", 1));
    var journal = new ManifestJournal(storage.open(), 1, new SolverRunSetup("any", 1, "desk"));
    journal.begin(false);
    StoredFile plot = stored("d3plot", StoredFile.Role.OUTPUT);
    var files =
        new StoredFileSet(
            List.of(),
            List.of(plot, stored("d3dump01.0000", StoredFile.Role.DUMP)),
            StoredFileSet.EMPTY.lineage(),
            StoredFileSet.EMPTY.unsaved());
    journal.commit(CheckpointManifest.Kind.FINISHED, null, files, Duration.ZERO);
    var result =
        new ResultFile(
            "out/d3plot",
            plot.key(),
            plot.digest(),
            PathAttributes.file(0640),
            CommitLineage.Commit.START,
            plot.objects(),
            null);
    storage.publish(
        List.of(result), files.lineage(), new ResultContentSource(run.store(), false), () -> true);
  }

  private StoredFile stored(String name, StoredFile.Role role) throws IOException {
    String key = CheckpointKeyLayout.filesOf(1, 2) + name;
    ContentDigest digest =
        run.store()
            .upload(
                FileRange.of(Files.writeString(scratch.resolve(name), name), 0, Long.MAX_VALUE),
                key);
    return new StoredFile(
        "case/" + name,
        role,
        0,
        key,
        digest,
        Instant.EPOCH,
        false,
        0640,
        OutputWritePattern.APPENDED,
        null,
        List.of(),
        null);
  }

  @Test
  void outputsAndTheLastDumpEndInTheWorkingDirectoryAndNothingElseStays() throws IOException {
    assertThat(delivery.deliverAll(run, 0)).isZero();

    assertThat(folder.resolve("out/d3plot")).hasContent("d3plot");
    assertThat(folder.resolve("d3dump01.0000")).hasContent("d3dump01.0000");
    assertThat(folder.resolve("results")).doesNotExist();
    assertThat(FileSystemUtil.listSorted(folder.resolve(".nightgrid")))
        .containsExactly(delivery.recordFile());
  }

  @Test
  void failedRunDeliversItsNewestDumpAndKeepsItsStore() throws Exception {
    var journal = new ManifestJournal(run.store(), 2, new SolverRunSetup("any", 1, "desk"));
    journal.begin(false);
    StoredFileSet none = StoredFileSet.EMPTY;
    var files =
        new StoredFileSet(
            List.of(),
            List.of(stored("d3dump02.0000", StoredFile.Role.DUMP)),
            none.lineage(),
            none.unsaved());
    journal.commit(
        CheckpointManifest.Kind.CHECKPOINT,
        new SolverDump("d3dump02", "t=1"),
        files,
        Duration.ZERO);

    assertThat(delivery.deliverAll(run, 3)).isEqualTo(3);

    assertThat(folder.resolve("d3dump02.0000")).hasContent("d3dump02.0000");
    assertThat(folder.resolve("out/d3plot")).hasContent("d3plot");
    assertThat(folder.resolve(".nightgrid/uid")).isNotEmptyDirectory();
  }

  @Test
  void outputThatIsMissingIsAnErrorAndKeepsTheStore() throws IOException {
    Files.delete(folder.resolve("results/batch-7-0123abcd/out/d3plot"));

    assertThatThrownBy(() -> delivery.deliverAll(run, 0))
        .hasMessageContaining("changed or removed");
    assertThat(folder.resolve(".nightgrid/uid")).isNotEmptyDirectory();
  }

  @Test
  void solverIsSkippedAfterARequeueOnlyWhileItsOutputsAreAsItLeftThem() throws IOException {
    delivery.deliverSoFar(run);
    delivery.deliverAll(run, 0);
    RunRecord ended = RunRecord.read(delivery.recordFile()).orElseThrow();

    assertThat(delivery.moveOutputsAndCleanUp(ended)).isTrue();
    Files.writeString(folder.resolve("out/d3plot"), "overwritten by an earlier line");
    assertThat(delivery.moveOutputsAndCleanUp(ended)).isFalse();
  }

  @Test
  void fileThatTheUserPutAmongTheResultsStays() throws IOException {
    Path notes = Files.writeString(folder.resolve("results/batch-7-0123abcd/notes"), "mine");
    delivery.deliverAll(run, 0);

    assertThat(notes).hasContent("mine");
  }
}
