package io.nightgrid.cli.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.inputs.JobInputSpec;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.storage.FolderJob;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestJournal;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.inputs.InputFileList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputListRenewalTest {
  @TempDir Path folder;
  private FolderJob door;
  private String submitted;

  @BeforeEach
  void submit() throws Exception {
    door = new FolderJob(folder);
    door.job
        .withObject("/metadata")
        .put("creationTimestamp", Instant.now().plusSeconds(60).toString());
    door.job
        .withObject("/spec/runAs")
        .put("user", (Integer) Files.getAttribute(folder, "unix:uid"));
    Files.writeString(folder.resolve("main.k"), "first");
    Files.writeString(folder.resolve("post.py"), "first");
    submitted = listIn(retry());
    door.job.withObject("/spec").put("inputList", submitted);
  }

  @Test
  void retryTakesACorrectionAndSavesItsList() throws Exception {
    Files.writeString(folder.resolve("main.k"), "second");

    String renewed = listIn(retry());

    assertThat(renewed).isNotEqualTo(submitted);
    assertThat(InputFileList.read(JobStorageFactory.inputsInFolder(folder), renewed)).isPresent();
    assertThat(door.errors()).contains("takes the change to main.k.");
  }

  @Test
  void retryRefusesACorrectionThatTheCheckpointWouldUndo() throws Exception {
    commit(CheckpointManifest.Kind.CHECKPOINT);
    assertThat(listIn(retry())).isEqualTo(submitted);
    Files.writeString(folder.resolve("main.k"), "second");

    assertRefused("main.k", "its checkpoint", "submit a new job", "retry --keep-inputs front");
  }

  @Test
  void finishedJobTakesACorrectionToItsPostRunAlone() throws Exception {
    commit(CheckpointManifest.Kind.FINISHED);
    Files.writeString(folder.resolve("post.py"), "second");
    assertThat(listIn(retry())).isNotEqualTo(submitted);
    Files.writeString(folder.resolve("main.k"), "second");

    assertRefused("change to main.k,", "already finished");
  }

  @Test
  void retryRefusesACorrectionToABatchScript() throws Exception {
    Path script = Files.writeString(folder.resolve("job.lsf"), "first");
    ObjectNode spec = door.job.withObject("/spec");
    InputFileList list = new JobInputSpec(DynaJobView.of(door.job).spec()).listOfScript(script);
    JobStorageFactory.inputsInFolder(folder).save(list);
    spec.put("inputList", list.id()).remove("input");
    assertThat(listIn(retry())).isEqualTo(list.id());
    Files.writeString(script, "second");

    assertRefused("job.lsf", "the script's text");
  }

  @Test
  void resumeTakesAChangeOnlyOnceTheJobIsSuspendedForIt() throws Exception {
    Files.writeString(folder.resolve("main.k"), "second");

    assertThat(listIn(resume())).isEmpty();
    assertThat(door.errors())
        .contains("will be suspended", "main.k", "resume --accept-changes front");
    door.job.withObject("/status").put("reason", "InputChanged");
    assertThat(listIn(resume())).hasSize(64).isNotEqualTo(submitted);
  }

  @Test
  void resumeRecordsAListThatWasDeleted() throws Exception {
    Files.delete(folder.resolve(".nightgrid/inputs/" + submitted + ".json"));

    assertThat(InputFileList.read(JobStorageFactory.inputsInFolder(folder), listIn(resume())))
        .isPresent();
  }

  @Test
  void listThatWasDeletedIsMadeAgainByTheJobsOwnRules() throws Exception {
    Files.writeString(Files.createDirectory(folder.resolve(".mesh")).resolve("door.k"), "hidden");
    door.job.withObject("/spec").putArray("include").add(".mesh");
    door.job.withObject("/spec").putArray("exclude").add("*.py");
    Files.delete(folder.resolve(".nightgrid/inputs/" + submitted + ".json"));

    var list = InputFileList.read(JobStorageFactory.inputsInFolder(folder), listIn(retry()));

    assertThat(list.orElseThrow().files())
        .map(InputFileList.Item::path)
        .containsOnly(".mesh/door.k", "main.k");
  }

  @Test
  void retrySaysAtOnceThatTheCheckpointsWereDeleted() throws Exception {
    commit(CheckpointManifest.Kind.CHECKPOINT);
    door.job.withObject("/status/lastCheckpoint").put("number", 2);
    assertThat(listIn(retry())).isEqualTo(submitted);

    FileSystemUtil.deleteTree(folder.resolve(".nightgrid"));

    assertRefused("have been deleted", "submit a new job");
  }

  private void commit(CheckpointManifest.Kind kind) throws Exception {
    var journal =
        new ManifestJournal(door.storage.open(), 1, new SolverRunSetup("build", 1, "type"));
    journal.begin(true);
    journal.commit(kind, new SolverDump("d3dump01", "cycle 5"), StoredFileSet.EMPTY, Duration.ZERO);
  }

  private void assertRefused(String... words) {
    door.end();
    assertThat(retry())
        .isInstanceOfSatisfying(
            PatchDecision.Refused.class, refusal -> assertThat(refusal.why()).contains(words));
  }

  private PatchDecision retry() {
    return amend(true);
  }

  private PatchDecision resume() {
    return amend(false);
  }

  private PatchDecision amend(boolean expectsChange) {
    return new InputListRenewal(expectsChange, door.err())
        .amend(DynaJobView.of(door.job), ApiJson.object(), door.kubectl(), DryRunOption.Mode.NONE);
  }

  private static String listIn(PatchDecision verdict) {
    return ((PatchDecision.Patch) verdict).spec().path("inputList").asText();
  }
}
