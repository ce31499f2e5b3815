package io.nightgrid.launcher.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.store.JobStorage.Result;
import io.nightgrid.order.JobOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedFolderTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  @Test
  void oneOfManyRacingWritersCreatesAnObject() throws Exception {
    Store store = storage("uid", "").open();

    List<Integer> winners =
        IntStream.range(0, 16).parallel().filter(n -> create(store, "" + n)).boxed().toList();

    assertThat(winners).hasSize(1);
    assertThat(store.read("manifests/1")).contains("" + winners.get(0));
    assertThat(store.list("manifests/")).containsOnly("manifests/1");
  }

  @Test
  void stagingTakesTheFolderWithoutStoreResultsOrBrokenLinks() throws Exception {
    write("main.k", "");
    write("parts/door.k", "door");
    write("other/main.k", "");
    write("results/old/d3plot", "");
    Files.createSymbolicLink(folder.resolve("link.k"), folder.resolve("parts/door.k"));
    Files.createSymbolicLink(folder.resolve("broken"), folder.resolve("nothing"));
    Files.createSymbolicLink(folder.resolve("parts/loop"), folder);
    publish(storage("other", "other/main.k"), "plot", "1");

    storage("uid", "main.k").stageInputs(scratch);

    try (Stream<Path> files = Files.walk(scratch)) {
      assertThat(files.filter(Files::isRegularFile).map(f -> scratch.relativize(f).toString()))
          .containsOnly("main.k", "parts/door.k", "other/main.k", "link.k");
    }
    assertThat(Files.isSymbolicLink(scratch.resolve("link.k"))).isFalse();
  }

  @Test
  void inputOutsideTheFolderIsRefused() {
    for (String input : List.of("../main.k", "a/../../main.k", "/main.k")) {
      assertThatThrownBy(() -> storage("uid", input)).hasMessageContaining("spec.input");
    }
  }

  @Test
  void resultsAreReplacedByNewerOnes() throws Exception {
    JobStorage storage = storage("uid", "main.k");

    publish(storage, "plot", "1");
    publish(storage, "plot", "2");
    assertThat(result("plot")).hasContent("2");

    publish(storage, "final", "3");
    assertThat(result("plot")).doesNotExist();
  }

  @Test
  void fileThatTheUserMadeOrEditedIsLeftAlone() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    write("results/job/notes", "mine");
    publish(storage, "notes", "the solver's");
    assertThat(result("notes.new")).hasContent("the solver's");

    publish(storage, "plot", "1");
    write("results/job/plot", "edited");
    publish(storage, "plot", "2");
    publish(storage, "plot", "3");

    assertThat(result("notes")).hasContent("mine");
    assertThat(result("plot")).hasContent("edited");
    assertThat(result("plot.new")).hasContent("3");
  }

  @Test
  void rerunUnderTheSameNameSetsTheEarlierResultsAside() throws Exception {
    publish(storage("first", "main.k"), "plot", "1");
    publish(storage("second", "main.k"), "plot", "2");

    assertThat(result("plot")).hasContent("2");
    assertThat(result("earlier-first/plot")).hasContent("1");
  }

  private JobStorage storage(String uid, String input) throws JobException {
    var where = new JobOrder.Storage(folder.toString());
    return JobStorage.of(new JobOrder("job", uid, 1, 1, 1, where, input, List.of(), Map.of(), 0));
  }

  private void publish(JobStorage storage, String name, String text) throws Exception {
    String key = "files/" + UUID.randomUUID();
    Path source = Files.writeString(scratch.resolve("output"), text);
    Digest digest = storage.open().upload(source, Long.MAX_VALUE, key);
    Files.delete(source);
    storage.publish(List.of(new Result(name, key, digest)));
  }

  private Path result(String name) {
    return folder.resolve("results/job").resolve(name);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private static boolean create(Store store, String text) {
    try {
      return store.createIfAbsent("manifests/1", text);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
