package io.nightgrid.launcher.rundirectory;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.storage.backend.folder.FolderJobStore;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.store.JobStore;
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
  private static final SolverDump DUMP = new SolverDump("dump02", "cycle 9");
  private static final HostRankRange ALONE = new HostRankRange(1, 0, 0, 3);

  @TempDir Path base;
  private JobStore store;
  private Path overwrittenAfterClaim;

  @BeforeEach
  void openStore() throws IOException {
    store = new FolderJobStore(Files.createDirectory(base.resolve("store")));
  }

  @Test
  void dumpFilesFollowTheirRanksToAnotherLayout() throws Exception {
    RunDirectory left =
        host("left", new HostRankRange(1, 0, 0, 2), "dump01.0", "dump02.0", "dump02.1");
    RunDirectory right = host("right", new HostRankRange(1, 1, 2, 1), "dump02.2", "messages");
    StoredFileSet all = StoredFileSet.merge(List.of(save(left, 2), save(right, 2)));

    host("a", new HostRankRange(2, 0, 0, 1)).restore(all, store);
    host("b", new HostRankRange(2, 1, 1, 2)).restore(all, store);

    assertThat(base.resolve("a").toFile().list()).containsOnly("dump02.0");
    assertThat(base.resolve("b").toFile().list()).containsOnly("dump02.1", "dump02.2", "messages");
    assertThat(ResultFileMapper.toResults(all, Path.of(""), Path.of("")))
        .extracting(ResultFile::name)
        .containsOnly("messages");
  }

  @Test
  void outputsOfOneNameBothSurviveAResumeOnOneHost() throws Exception {
    RunDirectory left = host("left", new HostRankRange(1, 0, 0, 2), "trace");
    RunDirectory right = host("right", new HostRankRange(1, 1, 2, 1));
    Files.writeString(base.resolve("right/trace"), "another");
    StoredFileSet all = StoredFileSet.merge(List.of(save(left, 2), save(right, 2)));

    RunDirectory merged = host("a", new HostRankRange(2, 0, 0, 3));
    merged.restore(all, store);

    assertThat(base.resolve("a/rank-2/trace")).hasContent("another");
    assertThat(ResultFileMapper.toResults(save(merged, 4), Path.of(""), Path.of("")))
        .extracting(ResultFile::name)
        .containsOnly("trace", "rank-2", "rank-2/trace");
  }

  @Test
  void outputsOfOneNameSurviveBesideAFileNamedForTheRank() throws Exception {
    RunDirectory left = host("left", new HostRankRange(1, 0, 0, 2), "trace");
    RunDirectory right = host("right", new HostRankRange(1, 1, 2, 1), "rank-2");
    Files.writeString(base.resolve("right/trace"), "another");
    StoredFileSet all = StoredFileSet.merge(List.of(save(left, 2), save(right, 2)));

    host("a", new HostRankRange(2, 0, 0, 3)).restore(all, store);

    assertThat(base.resolve("a/trace")).hasContent("trace");
    assertThat(base.resolve("a/rank-2")).hasContent("rank-2");
    assertThat(base.resolve("a/rank-2.2/trace")).hasContent("another");
  }

  @Test
  void oneHostsFileAndAnothersFolderOfOneNameBothComeBack() throws Exception {
    RunDirectory left = host("left", new HostRankRange(1, 0, 0, 2), "out");
    RunDirectory right = host("right", new HostRankRange(1, 1, 2, 1));
    Path folder = Files.createDirectories(base.resolve("right/out/deep"));
    Files.writeString(folder.resolve("field"), "computed");
    Files.createSymbolicLink(folder.resolve("latest"), Path.of("field"));
    StoredFileSet all = StoredFileSet.merge(List.of(save(left, 2), save(right, 2)));

    host("a", new HostRankRange(2, 0, 0, 2)).restore(all, store);
    host("b", new HostRankRange(2, 1, 2, 1)).restore(all, store);
    host("both", new HostRankRange(2, 0, 0, 3)).restore(all, store);

    assertThat(base.resolve("a/out")).hasContent("out");
    assertThat(base.resolve("b/out/deep/latest")).hasContent("computed");
    assertThat(base.resolve("both/out")).hasContent("out");
    assertThat(base.resolve("both/rank-2/out/deep/field")).hasContent("computed");
  }

  @Test
  void relativeLinkThatLeavesALinkedFolderOfScratchKeepsItsContent() throws Exception {
    RunDirectory directory = host("old/run", ALONE, "log");
    Path out = Files.createDirectories(base.resolve("old/tmp/out"));
    Files.writeString(out.resolveSibling("field"), "computed");
    Files.writeString(out.resolveSibling("log"), "another");
    Files.createSymbolicLink(base.resolve("old/run/out"), out);
    Files.createSymbolicLink(out.resolve("field"), Path.of("../field"));
    Files.createSymbolicLink(out.resolve("log"), Path.of("../log"));
    Files.createSymbolicLink(out.resolve("latest"), Path.of("field"));

    host("new/run", ALONE).restore(save(directory, 2), store);

    assertThat(base.resolve("new/run/out/log")).hasContent("another");
    assertThat(base.resolve("new/run/out/field")).hasContent("computed");
    assertThat(Files.readSymbolicLink(base.resolve("new/run/out/latest"))).hasToString("field");
  }

  @Test
  void filesOfTheStartGoToEveryHostForAsLongAsTheyAreUnchanged() throws Exception {
    RunDirectory leader = host("a", new HostRankRange(1, 0, 0, 1), "mesh", "log", "part.1");
    CheckpointCapture start =
        leader.capture(new SolverDump(RunDirectory.START_DUMP, "")).orElseThrow();
    StoredFileSet first = start.upload(store, 2, StoredFileSet.EMPTY);
    RunDirectory follower = host("b", new HostRankRange(1, 1, 1, 1));
    leader.restore(first, store);
    follower.restore(first, store);
    Files.writeString(base.resolve("a/log"), " goes on", APPEND);

    StoredFileSet second =
        StoredFileSet.merge(
            List.of(
                leader.capture(DUMP).orElseThrow().upload(store, 3, first),
                follower.capture(DUMP).orElseThrow().upload(store, 3, first)));
    host("c", new HostRankRange(2, 0, 0, 1)).restore(second, store);
    host("d", new HostRankRange(2, 1, 1, 1)).restore(second, store);

    assertThat(base.resolve("c").toFile().list()).containsOnly("mesh", "log");
    assertThat(base.resolve("c/log")).hasContent("log goes on");
    assertThat(base.resolve("d").toFile().list()).containsOnly("mesh", "log", "part.1");
    assertThat(ResultFileMapper.toResults(second, Path.of(""), Path.of("")))
        .extracting(ResultFile::name)
        .containsExactlyInAnyOrder("mesh", "log", "part.1");
  }

  @Test
  void outputComesBackAsItWasAtTheDump() throws Exception {
    CheckpointCapture capture = host("a", ALONE, "plot").capture(DUMP).orElseThrow();
    Files.writeString(base.resolve("a/plot"), " and a later frame", APPEND);

    host("b", ALONE).restore(capture.upload(store, 2, StoredFileSet.EMPTY), store);

    assertThat(base.resolve("b/plot")).hasContent("plot");
  }

  @Test
  void onlyChangedFilesAreCopiedAgainEvenAfterAResume() throws Exception {
    StoredFileSet first = save(host("a", ALONE, "same", "grows"), 2);
    RunDirectory resumed = host("b", ALONE);
    resumed.restore(first, store);
    Files.writeString(base.resolve("b/grows"), "!", APPEND);

    assertThat(resumed.capture(DUMP).orElseThrow().upload(store, 4, first).files())
        .extracting(StoredFile::key)
        .containsOnly("files/attempt-1/000002/host-0/same", "files/attempt-1/000004/host-0/grows");
  }

  @Test
  void solverMayWriteItsNextDumpUnderTheSameNameDuringTheCopy() throws Exception {
    CheckpointCapture capture = host("a", ALONE, "dump02.0").capture(DUMP).orElseThrow();
    Files.writeString(base.resolve("a/dump02.0"), "the next cycle");

    host("b", ALONE).restore(capture.upload(store, 2, StoredFileSet.EMPTY), store);

    assertThat(base.resolve("b/dump02.0")).hasContent("dump02.0");
  }

  @Test
  void dumpThatIsOverwrittenWhileOlderOnesAreDeletedIsRefused() throws Exception {
    RunDirectory host = host("a", ALONE, "dump02.0");
    overwrittenAfterClaim = base.resolve("a/dump02.0");

    assertThat(host.capture(DUMP)).isEmpty();
  }

  @Test
  void dumpThatIsChangedThroughAnOpenFileIsRefused() throws Exception {
    RunDirectory host = host("a", ALONE, "dump02.0");
    try (var solver = Files.newOutputStream(base.resolve("a/dump02.0"), APPEND)) {
      CheckpointCapture capture = host.capture(DUMP).orElseThrow();
      solver.write(1);

      assertThatThrownBy(() -> capture.upload(store, 2, StoredFileSet.EMPTY))
          .hasMessageContaining("changed");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ok", "longer than before"})
  void outputThatIsRewrittenAfterTheCutIsSavedWhole(String rewritten) throws Exception {
    CheckpointCapture capture = host("a", ALONE, "status").capture(DUMP).orElseThrow();
    Files.writeString(base.resolve("a/status"), rewritten);

    host("b", ALONE).restore(capture.upload(store, 2, StoredFileSet.EMPTY), store);

    assertThat(base.resolve("b/status")).hasContent(rewritten);
  }

  @Test
  void copyThatCaughtARewriteInTheMiddleOfAFileIsNoMatch() throws Exception {
    String end = "e".repeat(5000);
    Path file = Files.writeString(base.resolve("binout"), end + "old old" + end);
    FileFingerprint fingerprint = FileFingerprint.of(file, RunDirectoryListing.FileStamp.of(file));
    Path torn = Files.writeString(base.resolve("torn"), end + "old new" + end);

    Files.writeString(file, end + "new new" + end + "more");

    assertThat(fingerprint.matches(file, ContentDigest.of(torn))).isFalse();
  }

  @Test
  void changedOrMissingFileIsFoundOnRestore() throws Exception {
    StoredFileSet fileSet = save(host("a", ALONE, "plot"), 2);
    Path stored = base.resolve("store").resolve(fileSet.files().get(0).key());

    Files.writeString(stored, "plod");
    assertThatThrownBy(() -> host("b", ALONE).restore(fileSet, store))
        .isInstanceOf(DamagedCheckpointException.class);
    Files.delete(stored);
    assertThatThrownBy(() -> host("b", ALONE).restore(fileSet, store))
        .isInstanceOf(DamagedCheckpointException.class);
  }

  @Test
  void moreThanACheckpointHoldsIsRefusedAsInputAndInACheckpoint() throws Exception {
    RunDirectory directory = host("crowded", ALONE);
    Path first = base.resolve("crowded/0");
    RunDirectory.InputStep staging =
        () -> {
          Files.createFile(first);
          for (int name = 1; name <= JobFolderLayout.MAX_ENTRIES; name++) {
            Files.createLink(first.resolveSibling("" + name), first);
          }
        };

    assertThatThrownBy(() -> directory.stage(staging))
        .isInstanceOf(JobSetupException.class)
        .hasMessageContaining("more than 50000 files");
    assertThatThrownBy(() -> directory.capture(DUMP)).hasMessageContaining("more than 50000 files");
    Files.delete(first);
    assertThat(
            RunDirectoryListing.of(first.getParent(), first.getParent()).requireComplete().files())
        .hasSize(50_000);
  }

  private RunDirectory host(String name, HostRankRange hostRanks, String... files)
      throws IOException {
    Path root = Files.createDirectories(base.resolve(name));
    for (String file : files) {
      Files.writeString(root.resolve(file), file);
    }
    return new RunDirectory(root, root, hostRanks, Optional.of(new FilePerRank()));
  }

  private StoredFileSet save(RunDirectory directory, int number) throws IOException {
    return directory.capture(DUMP).orElseThrow().upload(store, number, StoredFileSet.EMPTY);
  }

  /** The file names of a solver whose ranks each write {@code dumpNN.RANK}. */
  private final class FilePerRank extends ReadyDumpProtocol {
    FilePerRank() {
      super(DUMP);
    }

    @Override
    public boolean claim(SolverDump dump) throws IOException {
      if (overwrittenAfterClaim != null) {
        Files.writeString(overwrittenAfterClaim, "the next cycle");
      }
      return true;
    }

    @Override
    public boolean isDumpFile(String path) {
      return path.startsWith("dump");
    }

    @Override
    public boolean belongsTo(SolverDump dump, String path) {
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
