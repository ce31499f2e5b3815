package io.nightgrid.launcher.checkpoint;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.DirectoryStore;
import io.nightgrid.launcher.store.ResultFile;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunDirectoryTest {
  private static final Dump DUMP = new Dump("dump02", "cycle 9");
  private static final Seat ALONE = new Seat(1, 0, 0, 3);

  @TempDir Path base;
  private Store store;
  private Path overwrittenAfterClaim;

  @BeforeEach
  void openStore() throws IOException {
    store = new DirectoryStore(Files.createDirectory(base.resolve("store")));
  }

  @Test
  void dumpFilesFollowTheirRanksToAnotherLayout() throws Exception {
    RunDirectory left = host("left", new Seat(1, 0, 0, 2), "dump01.0", "dump02.0", "dump02.1");
    RunDirectory right = host("right", new Seat(1, 1, 2, 1), "dump02.2", "messages");
    Snapshot all = Snapshot.merge(List.of(save(left, 2), save(right, 2)));

    host("a", new Seat(2, 0, 0, 1)).restore(all, store);
    host("b", new Seat(2, 1, 1, 2)).restore(all, store);

    assertThat(base.resolve("a").toFile().list()).containsOnly("dump02.0");
    assertThat(base.resolve("b").toFile().list()).containsOnly("dump02.1", "dump02.2", "messages");
    assertThat(Results.of(all, Path.of(""), Path.of("")))
        .extracting(ResultFile::name)
        .containsOnly("messages");
  }

  @Test
  void outputsOfOneNameBothSurviveAResumeOnOneHost() throws Exception {
    RunDirectory left = host("left", new Seat(1, 0, 0, 2), "trace");
    RunDirectory right = host("right", new Seat(1, 1, 2, 1));
    Files.writeString(base.resolve("right/trace"), "another");
    Snapshot all = Snapshot.merge(List.of(save(left, 2), save(right, 2)));

    RunDirectory merged = host("a", new Seat(2, 0, 0, 3));
    merged.restore(all, store);

    assertThat(base.resolve("a/rank-2/trace")).hasContent("another");
    assertThat(Results.of(save(merged, 4), Path.of(""), Path.of("")))
        .extracting(ResultFile::name)
        .containsOnly("trace", "rank-2", "rank-2/trace");
  }

  @Test
  void filesOfTheStartGoToEveryHostForAsLongAsTheyAreUnchanged() throws Exception {
    RunDirectory leader = host("a", new Seat(1, 0, 0, 1), "mesh", "log", "part.1");
    Cut start = leader.cut(new Dump(RunDirectory.START_DUMP, "")).orElseThrow();
    Snapshot first = start.upload(store, 2, Snapshot.EMPTY);
    RunDirectory follower = host("b", new Seat(1, 1, 1, 1));
    leader.restore(first, store);
    follower.restore(first, store);
    Files.writeString(base.resolve("a/log"), " goes on", APPEND);

    Snapshot second =
        Snapshot.merge(
            List.of(
                leader.cut(DUMP).orElseThrow().upload(store, 3, first),
                follower.cut(DUMP).orElseThrow().upload(store, 3, first)));
    host("c", new Seat(2, 0, 0, 1)).restore(second, store);
    host("d", new Seat(2, 1, 1, 1)).restore(second, store);

    assertThat(base.resolve("c").toFile().list()).containsOnly("mesh", "log");
    assertThat(base.resolve("c/log")).hasContent("log goes on");
    assertThat(base.resolve("d").toFile().list()).containsOnly("mesh", "log", "part.1");
    assertThat(Results.of(second, Path.of(""), Path.of("")))
        .extracting(ResultFile::name)
        .containsExactlyInAnyOrder("mesh", "log", "part.1");
  }

  @Test
  void outputComesBackAsItWasAtTheDump() throws Exception {
    Cut cut = host("a", ALONE, "plot").cut(DUMP).orElseThrow();
    Files.writeString(base.resolve("a/plot"), " and a later frame", APPEND);

    host("b", ALONE).restore(cut.upload(store, 2, Snapshot.EMPTY), store);

    assertThat(base.resolve("b/plot")).hasContent("plot");
  }

  @Test
  void onlyChangedFilesAreCopiedAgainEvenAfterAResume() throws Exception {
    Snapshot first = save(host("a", ALONE, "same", "grows"), 2);
    RunDirectory resumed = host("b", ALONE);
    resumed.restore(first, store);
    Files.writeString(base.resolve("b/grows"), "!", APPEND);

    assertThat(resumed.cut(DUMP).orElseThrow().upload(store, 4, first).files())
        .extracting(StoredFile::key)
        .containsOnly("files/attempt-1/000002/host-0/same", "files/attempt-1/000004/host-0/grows");
  }

  @Test
  void solverMayWriteItsNextDumpUnderTheSameNameDuringTheCopy() throws Exception {
    Cut cut = host("a", ALONE, "dump02.0").cut(DUMP).orElseThrow();
    Files.writeString(base.resolve("a/dump02.0"), "the next cycle");

    host("b", ALONE).restore(cut.upload(store, 2, Snapshot.EMPTY), store);

    assertThat(base.resolve("b/dump02.0")).hasContent("dump02.0");
  }

  @Test
  void dumpThatIsOverwrittenWhileOlderOnesAreDeletedIsRefused() throws Exception {
    RunDirectory host = host("a", ALONE, "dump02.0");
    overwrittenAfterClaim = base.resolve("a/dump02.0");

    assertThat(host.cut(DUMP)).isEmpty();
  }

  @Test
  void dumpThatIsChangedThroughAnOpenFileIsRefused() throws Exception {
    RunDirectory host = host("a", ALONE, "dump02.0");
    try (var solver = Files.newOutputStream(base.resolve("a/dump02.0"), APPEND)) {
      Cut cut = host.cut(DUMP).orElseThrow();
      solver.write(1);

      assertThatThrownBy(() -> cut.upload(store, 2, Snapshot.EMPTY))
          .hasMessageContaining("changed");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ok", "longer than before"})
  void outputThatIsRewrittenAfterTheCutIsSavedWhole(String rewritten) throws Exception {
    Cut cut = host("a", ALONE, "status").cut(DUMP).orElseThrow();
    Files.writeString(base.resolve("a/status"), rewritten);

    host("b", ALONE).restore(cut.upload(store, 2, Snapshot.EMPTY), store);

    assertThat(base.resolve("b/status")).hasContent(rewritten);
  }

  @Test
  void copyThatCaughtARewriteInTheMiddleOfAFileIsNoMatch() throws Exception {
    String end = "e".repeat(5000);
    Path file = Files.writeString(base.resolve("binout"), end + "old old" + end);
    Mark mark = Mark.of(file, Listing.Stamp.of(file));
    Path torn = Files.writeString(base.resolve("torn"), end + "old new" + end);

    Files.writeString(file, end + "new new" + end + "more");

    assertThat(mark.matches(file, Digest.of(torn))).isFalse();
  }

  @Test
  void changedOrMissingFileIsFoundOnRestore() throws Exception {
    Snapshot snapshot = save(host("a", ALONE, "plot"), 2);
    Path stored = base.resolve("store").resolve(snapshot.files().get(0).key());

    Files.writeString(stored, "plod");
    assertThatThrownBy(() -> host("b", ALONE).restore(snapshot, store))
        .isInstanceOf(DamagedException.class);
    Files.delete(stored);
    assertThatThrownBy(() -> host("b", ALONE).restore(snapshot, store))
        .isInstanceOf(DamagedException.class);
  }

  @Test
  void moreThanACheckpointHoldsIsRefusedAsInputAndInACheckpoint() throws Exception {
    RunDirectory directory = host("crowded", ALONE);
    Path first = base.resolve("crowded/0");
    RunDirectory.Filler filler =
        () -> {
          Files.createFile(first);
          for (int name = 1; name <= Listing.MOST_ENTRIES; name++) {
            Files.createLink(first.resolveSibling("" + name), first);
          }
        };

    assertThatThrownBy(() -> directory.stage(filler))
        .isInstanceOf(JobException.class)
        .hasMessageContaining("more than 50000 files");
    assertThatThrownBy(() -> directory.cut(DUMP)).hasMessageContaining("more than 50000 files");
    Files.delete(first);
    assertThat(
            Listing.of(first.getParent(), first.getParent(), Listing.MOST_ENTRIES).whole().files())
        .hasSize(50_000);
  }

  private RunDirectory host(String name, Seat seat, String... files) throws IOException {
    Path root = Files.createDirectories(base.resolve(name));
    for (String file : files) {
      Files.writeString(root.resolve(file), file);
    }
    return new RunDirectory(root, root, seat, Optional.of(new FilePerRank()));
  }

  private Snapshot save(RunDirectory directory, int number) throws IOException {
    return directory.cut(DUMP).orElseThrow().upload(store, number, Snapshot.EMPTY);
  }

  /** The file names of a solver whose ranks each write {@code dumpNN.RANK}. */
  private final class FilePerRank implements DumpProtocol {
    @Override
    public void request(boolean last) {}

    @Override
    public Optional<Dump> poll(GangDumpLister hosts) {
      return Optional.of(DUMP);
    }

    @Override
    public boolean claim(Dump dump) throws IOException {
      if (overwrittenAfterClaim != null) {
        Files.writeString(overwrittenAfterClaim, "the next cycle");
      }
      return true;
    }

    @Override
    public void release() {}

    @Override
    public boolean isDumpFile(String path) {
      return path.startsWith("dump");
    }

    @Override
    public boolean belongsTo(Dump dump, String path) {
      return path.startsWith(dump.name());
    }

    @Override
    public OptionalInt rankOf(String path) {
      return isDumpFile(path) || path.startsWith("part.")
          ? OptionalInt.of(Integer.parseInt(path.substring(path.indexOf('.') + 1)))
          : OptionalInt.empty();
    }
  }
}
