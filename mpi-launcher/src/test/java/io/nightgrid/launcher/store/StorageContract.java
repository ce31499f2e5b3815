package io.nightgrid.launcher.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Threads;
import io.nightgrid.launcher.store.JobStorage.Result;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of storage must do. Names are relative to the job's folder. */
abstract class StorageContract {
  private static final String ODD = "O'Brien's étude/a+b %20 #1?&.k";

  @TempDir Path scratch;

  abstract JobOrder.Storage where();

  /** Writes a file as a user would. */
  abstract void write(String name, String text) throws IOException;

  abstract String read(String name) throws IOException;

  abstract List<String> list(String folder) throws IOException;

  @Test
  void oneOfManyRacingWritersCreatesAnObjectAndMayAskAgain() throws Exception {
    Store store = storage("uid", "").open();

    for (String key : List.of("manifests/1", "manifests/2", "manifests/3")) {
      var racers =
          IntStream.range(0, 12)
              .mapToObj(n -> Threads.call("racer", () -> store.createIfAbsent(key, "" + n)))
              .toList();
      var winners = IntStream.range(0, 12).filter(n -> racers.get(n).join()).boxed().toList();

      assertThat(winners).hasSize(1);
      assertThat(store.read(key)).contains("" + winners.get(0));
      assertThat(store.createIfAbsent(key, "" + winners.get(0))).isTrue();
    }
    assertThat(store.list("manifests/")).hasSize(3);
  }

  @Test
  void fileComesBackUpToItsLimitWhateverItsSizeAndName() throws Exception {
    Store store = storage("uid", "").open();
    byte[] bytes = new byte[17 << 20];
    new Random(1).nextBytes(bytes);
    Path source = Files.write(scratch.resolve("source"), bytes);
    Path copy = scratch.resolve("copy");

    for (int limit : new int[] {Integer.MAX_VALUE, 8 << 20, 5, 0}) {
      Digest sent = store.upload(source, limit, "files/" + ODD);

      assertThat(store.download("files/" + ODD, copy)).isEqualTo(sent);
      assertThat(sent).isEqualTo(Digest.of(source, limit));
      byte[] expected = Arrays.copyOf(bytes, Math.min(limit, bytes.length));
      assertThat(Arrays.mismatch(Files.readAllBytes(copy), expected)).isEqualTo(-1);
    }
    assertThat(store.list("files/")).containsExactly("files/" + ODD);
  }

  @Test
  void deletedObjectIsMissingAndMayBeDeletedAgain() throws Exception {
    Store store = storage("uid", "").open();
    String key = stored(store, "", "x").key();

    store.delete(key);
    store.delete(key);

    assertThat(store.list("files/")).isEmpty();
    assertThat(store.read(key)).isEmpty();
    assertThatThrownBy(() -> store.download(key, scratch.resolve("copy")))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void damagedFileShowsInItsDigestAndIsNeverPublished() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    Result plot = stored(storage.open(), "plot", "sound");

    for (String damage : List.of("rotten", "")) {
      write(".nightgrid/uid/" + plot.key(), damage);

      assertThat(storage.open().download(plot.key(), scratch.resolve("copy")))
          .isNotEqualTo(plot.digest());
      assertThatThrownBy(() -> storage.publish(List.of(plot))).hasMessageContaining("damaged");
      assertThat(results()).isEmpty();
    }
  }

  @Test
  void attemptThatIsOvertakenWhileItPublishesLeavesItsSuccessorsResults() throws Exception {
    JobStorage cutOff = storage("uid", "main.k");
    JobStorage successor = storage("uid", "main.k");
    publish(cutOff, "plot", "first");
    Store store = successor.open();
    var newer = List.of(stored(store, "plot", "the very last"), stored(store, "summary", "done"));
    var overtaken = new AtomicBoolean();

    cutOff.publish(
        List.of(stored(store, "plot", "second")),
        Lineage.NONE,
        () -> {
          if (overtaken.getAndSet(true)) {
            return false;
          }
          successor.publish(newer);
          return true;
        });

    assertThat(results()).containsOnly("plot", "summary");
    assertThat(read("results/job/plot")).isEqualTo("the very last");
  }

  @Test
  void stagingTakesTheFolderWithoutStoresOrResults() throws Exception {
    for (String name : List.of("main.k", ODD, "other/main.k", "results/old/d3plot")) {
      write(name, name);
    }
    publish(storage("other", "other/main.k"), "plot", "1");
    Path target = Files.createDirectory(scratch.resolve("run"));

    storage("uid", "main.k").inputs().copyTo(target, InputFormat.OTHER);

    assertThat(filesIn(target)).containsOnly("main.k", ODD, "other/main.k");
    assertThat(Files.readString(target.resolve(ODD))).isEqualTo(ODD);
  }

  @Test
  void inputThatIsMissingOrOutsideTheFolderIsRefused() throws Exception {
    write("main.key", "");
    for (String input : List.of("main.k", "../main.k", "a/../../main.k", "/main.k")) {
      assertThatThrownBy(() -> storage("uid", input).inputs().copyTo(scratch, InputFormat.OTHER))
          .isInstanceOf(JobException.class)
          .hasMessageContaining("spec.input");
    }
  }

  @Test
  void resultsAreReplacedByNewerOnesAndUnchangedOnesAreNotCopiedAgain() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    publish(storage, ODD, "1");
    Result second = publish(storage, ODD, "2");

    storage.open().delete(second.key());
    storage("uid", "main.k").publish(List.of(second));
    assertThat(read("results/job/" + ODD)).isEqualTo("2");

    publish(storage, "final", "3");
    assertThat(results()).containsOnly("final");
  }

  @Test
  void twoJobsInOneFolderKeepTheirStoresAndResultsApart() throws Exception {
    JobStorage one = storage("job", "uid-1", 1, "main.k");
    JobStorage other = storage("job-2", "uid-12", 1, "main.k");

    assertThat(one.open().createIfAbsent("manifests/1", "one")).isTrue();
    assertThat(other.open().createIfAbsent("manifests/1", "other")).isTrue();
    publish(other, "plot", "2");
    Result own = publish(one, "plot", "1");

    assertThat(one.open().list("files/")).containsOnly(own.key());
    assertThat(read("results/job/plot")).isEqualTo("1");
    assertThat(read("results/job-2/plot")).isEqualTo("2");
  }

  @Test
  void storeThatIsRetiredPublishesNothingMore() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    publish(storage, "plot", "1");

    Retired.mark(storage.open(), Instant.now());
    publish(storage, "plot", "2");

    assertThat(read("results/job/plot")).isEqualTo("1");
  }

  @Test
  void logIsReadOnceAndInOrderOverPiecesAndAttempts() throws Exception {
    JobStorage storage = storage("uid", "");
    var reader = new LogReader(storage.storeOf("uid"));
    var seen = new ArrayList<String>();
    assertThat(reader.read(seen::add)).isFalse();
    var written = new ArrayList<String>();

    for (int attempt : List.of(9, 10)) {
      var writer = new LogWriter(storage.open(), attempt);
      for (int line = 1; line <= 300; line++) {
        written.add(line % 7 == 0 ? "" : attempt + " é " + line + "x".repeat(500));
        writer.add(written.get(written.size() - 1));
        if (line % 100 == 0) {
          writer.flush();
          reader.read(seen::add);
          assertThat(seen).isEqualTo(written);
        }
      }
    }

    var last = new ArrayList<String>();
    var late = new LogReader(storage.storeOf("uid"));
    late.readLast(350, last::add);
    late.read(last::add);
    assertThat(last).isEqualTo(written.subList(250, 600));
  }

  @Test
  void fetchUpdatesItsOwnCopiesAndKeepsTheUsersUnlessAsked() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    Store store = storage.open();
    Path local = scratch.resolve("my résultats");
    storage.publish(List.of(stored(store, ODD, "1"), stored(store, "plot", "1")));
    write("results/job/notes", "");
    assertThat(fetch(storage.results(), local, false))
        .isEqualTo(new Fetcher.Tally(3, 3, List.of()));
    assertThat(fetch(storage.results(), local, false).fetched()).isZero();

    Files.writeString(local.resolve("plot"), "edited");
    storage.publish(List.of(stored(store, ODD, "2"), stored(store, "plot", "2")));

    assertThat(fetch(storage.results(), local, false).kept()).containsOnly("plot");
    assertThat(local.resolve(ODD)).hasContent("2");
    assertThat(local.resolve("plot")).hasContent("edited");
    assertThat(fetch(storage.results(), local, true).kept()).isEmpty();
    assertThat(local.resolve("plot")).hasContent("2");
  }

  @Test
  void brokenFetchGoesOnWhereItBrokeAndADamagedPartIsFetchedAgain() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    publish(storage, "plot", "0123456789");

    for (String part : List.of("0123", "XXXX")) {
      Path local = scratch.resolve(part);
      var line = new BadLine(storage.results(), 4);
      assertThatThrownBy(() -> fetch(line, local, false)).hasMessageContaining("down");
      assertThat(local.resolve("plot")).doesNotExist();
      try (var parts = Files.newDirectoryStream(local, ".nightgrid-part-*")) {
        Files.writeString(parts.iterator().next(), part);
      }

      var mended = new BadLine(storage.results(), Integer.MAX_VALUE);
      fetch(mended, local, false);

      assertThat(local.resolve("plot")).hasContent("0123456789");
      assertThat(mended.carried()).isEqualTo(part.equals("0123") ? 6 : 16);
      assertThat(filesIn(local)).containsOnly("plot", ResultsLedger.FILE);
    }
  }

  @Test
  void resultThatWasReplacedSinceItWasListedIsNotMixedIntoADownload() throws Exception {
    JobStorage storage = storage("uid", "main.k");
    publish(storage, "plot", "older");
    Published.Item listed = storage.results().list().get(0);
    publish(storage, "plot", "much newer");

    assertThatThrownBy(() -> storage.results().open(listed, 2)).isInstanceOf(IOException.class);
  }

  private static Fetcher.Tally fetch(Published results, Path local, boolean overwrite)
      throws IOException {
    return new Fetcher(results, local, "uid", overwrite, new Readings()).fetch();
  }

  JobStorage storage(String uid, String input) throws JobException {
    return storage("job", uid, 1, input);
  }

  JobStorage storage(String name, String uid, int attempt, String input) throws JobException {
    var job =
        new JobOrder(
            name,
            uid,
            attempt,
            1,
            1,
            where(),
            input,
            List.of(),
            Map.of(),
            0,
            null,
            List.of(),
            0,
            null,
            List.of(),
            Map.of(),
            JobOrder.Checkpointing.AUTO,
            JobOrder.Submission.UNKNOWN);
    return JobStorage.of(job, Seaweed.CREDENTIALS);
  }

  Result stored(Store store, String name, String text) throws IOException {
    String key = "files/" + UUID.randomUUID();
    Path source = Files.writeString(scratch.resolve("output"), text);
    return new Result(name, key, store.upload(source, Long.MAX_VALUE, key));
  }

  Result publish(JobStorage storage, String name, String text) throws Exception {
    Result result = stored(storage.open(), name, text);
    storage.publish(List.of(result));
    return result;
  }

  private List<String> results() throws IOException {
    return list("results/job/").stream().filter(name -> !name.equals(ResultsLedger.FILE)).toList();
  }

  static List<String> filesIn(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).map(f -> folder.relativize(f).toString()).toList();
    }
  }
}
