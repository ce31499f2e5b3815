package io.nightgrid.cli.prune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.storage.backend.folder.FolderJobStore;
import io.nightgrid.storage.checkpoint.ManifestJournal;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.RetiredStoreMarker;
import io.nightgrid.storage.store.StoreJobRecord;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PruneActionTest {
  private static final long ME = 1000;
  private static final String DUMP = "files/attempt-1/000001/host-0/dump";

  @TempDir Path project;
  private final Map<String, ObjectNode> jobs = new LinkedHashMap<>();
  private final List<String> stores = new ArrayList<>();
  private final StoreSearchOptions folders = new StoreSearchOptions();
  private final StringWriter printed = new StringWriter();
  private Runnable afterListing = () -> {};

  @Test
  void succeededJobsAreFreedAndUnfinishedOnesOnlyOnRequest() throws Exception {
    job("done", "Succeeded");
    job("failed", "Failed");
    store("deleted", "crash", "this");
    RetiredStoreMarker.mark(store("deleted-done", "crash", "this"), Instant.now());
    RetiredStoreMarker.mark(store("expired", null, null), Instant.EPOCH);

    assertThat(prune(false, true)).isEqualTo(ExitCode.OK);
    assertThat(withDumps()).hasSize(5);
    assertThat(printed.toString())
        .containsPattern("done +Succeeded +2\\.\\d KiB .* Would be freed");
    prune(false, false);
    assertThat(withDumps()).containsOnly("failed", "deleted");
    prune(true, false);

    assertThat(withDumps()).isEmpty();
    assertThat(project.resolve("door/.nightgrid").toFile().list()).containsOnly("done", "failed");
  }

  @Test
  void storeOfAJobThatIsOrMayBeAliveIsNeverTouched() throws Exception {
    job("running", "Running");
    job("suspended", "Suspended");
    job("retried", "Failed").withObject("/metadata").put("generation", 2);
    job("source", "Succeeded");
    job("restart", "Pending").withObject("/spec/restartFrom").put("jobName", "source");
    store("deleted-source", "crash", "this");
    job("tied", "Pending").withObject("/status").put("restartFromUid", "deleted-source");
    jobs.get("tied").withObject("/spec/restartFrom").put("jobName", "gone");
    store("other-namespace", "nvh", "that");
    store("other-cluster", "crash", "that");
    store("earlier-release", null, null);
    store("torn", "crash", "this").replace("job.json", "{\"ver");
    folders.folders.add(project.toString());

    assertThat(prune(true, false)).isEqualTo(ExitCode.OK);

    assertThat(withDumps()).isEqualTo(stores);
    assertThat(printed.toString()).contains("In nvh", "In another cluster", "Freed 0 B");
  }

  @Test
  void jobThatIsRetriedOrSubmittedAfterTheListingKeepsItsStore() throws Exception {
    ObjectNode failed = job("failed", "Failed");
    ObjectNode late = job("late", "Running");
    jobs.remove("late");
    afterListing =
        () -> {
          failed.withObject("/status").remove("finishedAt");
          jobs.put("late", late);
        };

    prune(true, false);

    assertThat(withDumps()).containsOnly("failed", "late");
  }

  @Test
  void colleaguesJobIsFreedOnlyByItsName() throws Exception {
    job("mine", "Running");
    job("theirs", "Succeeded").withObject("/spec/runAs").put("user", ME + 1);

    prune(true, false);
    assertThat(withDumps()).contains("theirs");

    assertThat(prune(false, false, "Theirs", "typo")).isEqualTo(ExitCode.REFUSED);
    assertThat(withDumps()).containsOnly("mine");
    assertThat(printed.toString()).contains("neither a job typo");
  }

  @Test
  void folderThatDoesNotExistIsRefused() {
    folders.folders.add(project.resolve("dor").toString());

    assertThatThrownBy(() -> prune(false, false)).hasMessageContainingAll("dor", "--folder");
  }

  private ExitCode prune(boolean unfinished, boolean dryRun, String... names) {
    var terminal = new TerminalWriter(new PrintWriter(printed));
    var request = new PruneAction.Request(List.of(names), unfinished, dryRun, folders);
    return new PruneAction(this::kubectl, "crash", ME, request, terminal, terminal).run();
  }

  private String kubectl(String input, String verb, String... arguments) {
    if (arguments[0].equals("namespace")) {
      return "{\"metadata\": {\"uid\": \"this\"}}";
    }
    if (arguments[0].startsWith("dynajobs")) {
      return jobs.containsKey(arguments[1]) ? jobs.get(arguments[1]).toString() : "";
    }
    String list = "{\"items\": " + jobs.values() + "}";
    afterListing.run();
    return list;
  }

  private ObjectNode job(String name, String phase) throws Exception {
    store(name, "crash", "this");
    ObjectNode job = new ObjectMapper().createObjectNode();
    job.withObject("/metadata").put("name", name).put("uid", name).put("generation", 1);
    job.withObject("/spec/storage").put("path", project.resolve("door").toString());
    job.withObject("/spec/runAs").put("user", ME);
    job.withObject("/status").put("phase", phase).put("observedGeneration", 1);
    if (phase.equals("Succeeded") || phase.equals("Failed")) {
      job.withObject("/status").put("finishedAt", "2026-03-01T00:00:00Z");
    }
    jobs.put(name, job);
    return job;
  }

  private JobStore store(String uid, String namespace, String namespaceUid) throws Exception {
    var store = new FolderJobStore(Files.createDirectories(rootOf(uid)));
    new ManifestJournal(store, 1, new SolverRunSetup("build", 1, "desktop")).begin(false);
    store.replace(DUMP, "x".repeat(2048));
    if (namespace != null) {
      store.replace(
          "job.json", VersionedJson.write(new StoreJobRecord(1, uid, namespace, namespaceUid, ME)));
    }
    stores.add(uid);
    return store;
  }

  private List<String> withDumps() {
    return stores.stream().filter(uid -> Files.exists(rootOf(uid).resolve(DUMP))).toList();
  }

  private Path rootOf(String uid) {
    return project.resolve("door/.nightgrid").resolve(uid);
  }
}
