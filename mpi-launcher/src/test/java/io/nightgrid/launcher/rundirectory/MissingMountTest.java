package io.nightgrid.launcher.rundirectory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.nightgrid.storage.backend.folder.FolderJobStore;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestJournal;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.store.JobStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A share that goes away under a running attempt, and leaves a folder that can be written to. */
class MissingMountTest {
  @TempDir Path base;
  private JobStore share;
  private JobStore underneath;
  private ManifestJournal journal;
  private RunDirectory directory;
  private CheckpointCapture capture;

  @BeforeEach
  void beginAttempt() throws Exception {
    share = new FolderJobStore(Files.createDirectory(base.resolve("share")));
    underneath = new FolderJobStore(base.resolve("underneath"));
    journal = new ManifestJournal(share, 1, new SolverRunSetup("build", 1, "desktop"));
    journal.begin(false);
    Path root = Files.createDirectory(base.resolve("run"));
    Files.writeString(root.resolve("plot"), "a frame");
    directory = new RunDirectory(root, root, new HostRankRange(1, 0, 0, 1), Optional.empty());
    capture = directory.capture(null).orElseThrow();
  }

  @Test
  void nothingIsCopiedToTheFolderUnderneath() {
    assertThatIOException()
        .isThrownBy(() -> capture.uploadCheckingStore(underneath, 2, StoredFileSet.EMPTY));

    assertThat(base.resolve("underneath")).doesNotExist();
  }

  @Test
  void copyDuringWhichTheShareWentIsNotOfferedForACommit() throws Exception {
    Files.createDirectory(base.resolve("underneath"));

    assertThatIOException()
        .isThrownBy(() -> capture.uploadCheckingStore(goneAfterOneCall(), 2, StoredFileSet.EMPTY))
        .withMessageContaining("Mount the same");
  }

  @Test
  void restoreDuringWhichTheShareWentFindsNoDamage() throws Exception {
    StoredFileSet files = capture.uploadCheckingStore(share, 2, StoredFileSet.EMPTY);
    CheckpointManifest saved =
        journal.commit(CheckpointManifest.Kind.STOPPED, null, files, Duration.ZERO);

    assertThatIOException()
        .isThrownBy(() -> directory.resume(saved, goneAfterOneCall()))
        .withMessageContaining("Mount the same");
  }

  private JobStore goneAfterOneCall() {
    int[] calls = {0};
    return (JobStore)
        Proxy.newProxyInstance(
            JobStore.class.getClassLoader(),
            new Class<?>[] {JobStore.class},
            (proxy, method, arguments) -> {
              try {
                return method.invoke(calls[0]++ == 0 ? share : underneath, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
