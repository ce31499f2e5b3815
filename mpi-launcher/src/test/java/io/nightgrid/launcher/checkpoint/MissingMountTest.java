package io.nightgrid.launcher.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.nightgrid.launcher.store.DirectoryStore;
import io.nightgrid.launcher.store.Store;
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
  private Store share;
  private Store underneath;
  private Journal journal;
  private RunDirectory directory;
  private Cut cut;

  @BeforeEach
  void beginAttempt() throws Exception {
    share = new DirectoryStore(Files.createDirectory(base.resolve("share")));
    underneath = new DirectoryStore(base.resolve("underneath"));
    journal = new Journal(share, 1, new Setup("build", 1, "desktop"));
    journal.begin(false);
    Path root = Files.createDirectory(base.resolve("run"));
    Files.writeString(root.resolve("plot"), "a frame");
    directory = new RunDirectory(root, root, new Seat(1, 0, 0, 1), Optional.empty());
    cut = directory.cut(null).orElseThrow();
  }

  @Test
  void nothingIsCopiedToTheFolderUnderneath() {
    assertThatIOException()
        .isThrownBy(() -> cut.uploadBesideJournal(underneath, 2, Snapshot.EMPTY));

    assertThat(base.resolve("underneath")).doesNotExist();
  }

  @Test
  void copyDuringWhichTheShareWentIsNotOfferedForACommit() throws Exception {
    Files.createDirectory(base.resolve("underneath"));

    assertThatIOException()
        .isThrownBy(() -> cut.uploadBesideJournal(goneAfterOneCall(), 2, Snapshot.EMPTY))
        .withMessageContaining("Mount the same");
  }

  @Test
  void restoreDuringWhichTheShareWentFindsNoDamage() throws Exception {
    Snapshot files = cut.uploadBesideJournal(share, 2, Snapshot.EMPTY);
    Manifest saved = journal.commit(Manifest.Kind.STOPPED, null, files, Duration.ZERO);

    assertThatIOException()
        .isThrownBy(() -> directory.resume(saved, goneAfterOneCall()))
        .withMessageContaining("Mount the same");
  }

  private Store goneAfterOneCall() {
    int[] calls = {0};
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              try {
                return method.invoke(calls[0]++ == 0 ? share : underneath, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
