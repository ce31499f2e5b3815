package io.nightgrid.launcher.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsFolderTest {
  @TempDir Path stored;
  @TempDir Path results;
  private Path folder;
  private Store store;

  @BeforeEach
  void openStore() {
    folder = results.resolve("job");
    store = new DirectoryStore(stored);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fileThatTheUserSavesWhileResultsAreCopiedIsKept(boolean wasOurs) throws Exception {
    if (wasOurs) {
      publish(1, store, result("plot", "early"));
    }

    publish(
        1,
        afterDownload(() -> Files.writeString(folder.resolve("plot"), "the user's")),
        result("plot", "late"));

    assertThat(folder.resolve("plot")).hasContent("late");
    assertThat(folder.resolve("plot.kept")).hasContent("the user's");
    assertThat(folder.toFile().list()).containsOnly("plot", "plot.kept", ResultsLedger.FILE);
  }

  @Test
  void leaderThatFreezesAfterItsLastCheckChangesNothingWhenItWakes() throws Exception {
    publish(1, store, result("plot", "first"), result("summary", "so far"));
    Store freezing =
        afterDownload(
            () -> publish(2, store, result("plot", "final"), result("summary", "so far")));

    publish(1, freezing, result("plot", "second"));

    assertThat(folder.resolve("plot")).hasContent("final");
    assertThat(folder.toFile().list()).containsOnly("plot", "summary", ResultsLedger.FILE);
    assertThat(ResultsLedger.read(folder).intactIn(folder)).containsOnlyKeys("plot", "summary");
  }

  @Test
  void publishingThatFailsPartWayLeavesNoDraft() throws Exception {
    ResultFile sound = result("plot", "sound");
    var missing = new ResultFile("zones", "missing", sound.digest());

    assertThatIOException().isThrownBy(() -> publish(1, store, sound, missing));

    assertThat(folder.toFile().list()).containsOnly(ResultsLedger.FILE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{\"version\":1}", "{\"version\":1,\"files\":[{}]}"})
  void folderWithADamagedLedgerIsKeptWhole(String ledger) throws Exception {
    publish(1, store, result("plot", "early"));
    Files.writeString(folder.resolve(ResultsLedger.FILE), ledger);

    publish(1, store, result("plot", "late"));

    assertThat(folder.resolve("plot")).hasContent("late");
    assertThat(results.resolve("job.kept/plot")).hasContent("early");
  }

  private boolean publish(int attempt, Store from, ResultFile... outputs) throws IOException {
    JobOrder job = JobFolderTestBase.order(new JobOrder.Storage("/", null), "uid", 1, attempt);
    ResultsFolder.publish(
        new ResultsFolderClaim(folder, ResultsOwner.of(job)),
        new Publication(job, List.of(outputs), Lineage.NONE),
        from,
        () -> true);
    return true;
  }

  private Store afterDownload(Callable<?> event) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              Object digest = method.invoke(store, arguments);
              event.call();
              return digest;
            });
  }

  /** Its key is its text. */
  private ResultFile result(String name, String text) throws IOException {
    return new ResultFile(name, text, Digest.of(Files.writeString(stored.resolve(text), text)));
  }
}
