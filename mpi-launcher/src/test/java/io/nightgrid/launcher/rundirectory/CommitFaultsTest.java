package io.nightgrid.launcher.rundirectory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.storage.backend.folder.FolderJobStore;
import io.nightgrid.storage.checkpoint.AttemptSupersededException;
import io.nightgrid.storage.checkpoint.CheckpointKeyLayout;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.ManifestJournal;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever befalls one commit, the next attempt gets all the files of one cycle. */
class CommitFaultsTest {
  private static final SolverRunSetup SETUP = new SolverRunSetup("build", 1, "desktop");

  @TempDir Path base;
  private Path folder;
  private JobStore store;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writerKilledAtAnyStepLeavesTheOldCheckpointOrTheNew(boolean tookEffect) throws Exception {
    var resumedAt = new ArrayList<String>();
    for (int step = 0; ; step++) {
      Writer writer = writerWithTwoCheckpoints();
      JobStore dying = writer.failingAt(step, tookEffect, true);
      try {
        writer.save(3, dying);
        break;
      } catch (IOException killed) {
        resumedAt.add(resume());
      }
    }

    assertThat(resumedAt).hasSizeGreaterThan(5).isSorted().containsOnly("cycle 2", "cycle 3");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writerThatIsRefusedOnceAtAnyStepCarriesOn(boolean tookEffect) throws Exception {
    for (int step = 0; step < 6; step++) {
      Writer writer = writerWithTwoCheckpoints();
      JobStore flaky = writer.failingAt(step, tookEffect, false);
      assertThatThrownBy(() -> writer.save(3, flaky)).hasMessage("No space left on device");
      writer.journal.deleteUncommittedFiles();

      writer.save(4, flaky);

      assertThat(resume()).isEqualTo("cycle 4");
      // The one before is sound as well, even if its commit was in doubt.
      CheckpointManifest before = ManifestHistory.read(store).checkpoints().get(1);
      assertThat(restore(before)).isEqualTo(before.dump().position());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"truncated", "emptied", "altered", "deleted"})
  void damageToAnyFileOfTheNewestCheckpointGivesWayToTheOneBefore(String damage) throws Exception {
    for (String key :
        List.of(
            CheckpointKeyLayout.manifest(3),
            CheckpointKeyLayout.file(1, 3, 0, "plot"),
            CheckpointKeyLayout.file(1, 3, 0, "dump"))) {
      writerWithTwoCheckpoints();
      Path file = folder.resolve("store").resolve(key);
      String text = Files.readString(file);
      switch (damage) {
        case "truncated" -> Files.writeString(file, text.substring(0, text.length() - 2));
        case "emptied" -> Files.writeString(file, "");
        // In a manifest this leaves valid JSON, with a file under a wrong name.
        case "altered" ->
            Files.writeString(file, text.replace("\"plot\"", "\"plod\"").replaceAll("^c", "k"));
        default -> Files.delete(file);
      }

      assertThat(resume()).as(key).isEqualTo("cycle 1");
    }
  }

  @Test
  void attemptThatWakesAfterItsSuccessorHarmsNoneOfItsCheckpoints() throws Exception {
    Writer cutOff = writerWithTwoCheckpoints();
    var successor = new Writer(2);
    successor.save(7, store);

    assertThatThrownBy(() -> cutOff.save(3, store)).isInstanceOf(AttemptSupersededException.class);
    assertThatThrownBy(cutOff.journal::checkCurrent).isInstanceOf(AttemptSupersededException.class);
    cutOff.journal.prune();

    assertThat(cutOff.journal.newerOutputs().orElseThrow().attempt()).isEqualTo(2);
    assertThat(resume()).isEqualTo("cycle 7");
  }

  @Test
  void hostThatSeesAnotherFolderIsBlamedAndNotTheCheckpoint() throws Exception {
    writerWithTwoCheckpoints();
    CheckpointManifest newest = ManifestHistory.read(store).checkpoints().get(0);
    ManifestHistory.requireManifest(store, newest.number());

    assertThatThrownBy(
            () -> ManifestHistory.requireManifest(new FolderJobStore(base), newest.number()))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("Mount the same folder");
  }

  private Writer writerWithTwoCheckpoints() throws Exception {
    folder = Files.createTempDirectory(base, "job");
    store = new FolderJobStore(Files.createDirectory(folder.resolve("store")));
    var writer = new Writer(1);
    writer.save(1, store);
    writer.save(2, store);
    return writer;
  }

  /** Begins a later attempt, and returns the cycle of the first checkpoint that is sound. */
  private String resume() throws Exception {
    for (CheckpointManifest checkpoint :
        new ManifestJournal(store, 9, SETUP).begin(false).checkpoints()) {
      try {
        return restore(checkpoint);
      } catch (DamagedCheckpointException e) {
        assertThat(e).hasMessageContaining("files/");
      }
    }
    return "the beginning";
  }

  private String restore(CheckpointManifest checkpoint) throws Exception {
    Path root = folder.resolve("restored");
    new RunDirectory(root, root, new HostRankRange(9, 0, 0, 1), Optional.empty())
        .restore(checkpoint.snapshot(), store);
    String cycle = Files.readString(root.resolve("dump"));
    assertThat(root.resolve("plot")).hasContent(cycle);
    assertThat(root.resolve("constant")).hasContent("constant");
    return cycle;
  }

  /** One attempt on one host, which commits as the launcher does. */
  private final class Writer {
    final ManifestJournal journal;
    private final Path root;
    private final RunDirectory directory;
    private int callsLeft = -1;
    private boolean tookEffect;
    private boolean forGood;
    private final JobStore gated =
        (JobStore)
            Proxy.newProxyInstance(
                JobStore.class.getClassLoader(),
                new Class<?>[] {JobStore.class},
                (proxy, method, arguments) -> call(method, arguments));

    Writer(int attempt) throws Exception {
      root = Files.createDirectory(folder.resolve("run-" + attempt));
      Files.writeString(root.resolve("constant"), "constant");
      directory =
          new RunDirectory(root, root, new HostRankRange(attempt, 0, 0, 1), Optional.empty());
      journal = new ManifestJournal(gated, attempt, SETUP);
      journal.begin(false);
    }

    /** Returns the store, of which one call fails, and perhaps all that follow. */
    JobStore failingAt(int step, boolean afterItsEffect, boolean fromThenOn) {
      callsLeft = step;
      tookEffect = afterItsEffect;
      forGood = fromThenOn;
      return gated;
    }

    private synchronized Object call(java.lang.reflect.Method method, Object[] arguments)
        throws Throwable {
      boolean fails = callsLeft == 0;
      try {
        if (!fails) {
          callsLeft--;
          return method.invoke(store, arguments);
        }
        if (tookEffect) {
          method.invoke(store, arguments);
        }
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
      tookEffect = false;
      callsLeft = forGood ? 0 : -1;
      throw new IOException("No space left on device");
    }

    void save(int cycle, JobStore to) throws Exception {
      for (String name : List.of("dump", "plot")) {
        Path file = Files.writeString(root.resolve(name), "cycle " + cycle);
        Files.setLastModifiedTime(file, FileTime.fromMillis(cycle));
      }
      journal.resolvePendingCommit();
      StoredFileSet files =
          directory.capture(null).orElseThrow().upload(to, journal.nextNumber(), journal.base());
      var dump = new SolverDump("dump", "cycle " + cycle);
      journal.commit(CheckpointManifest.Kind.CHECKPOINT, dump, files, Duration.ZERO);
      journal.prune();
    }
  }
}
