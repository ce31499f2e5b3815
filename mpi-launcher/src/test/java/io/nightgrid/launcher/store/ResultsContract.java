package io.nightgrid.launcher.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.FileModes;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.store.JobStorage.Result;
import io.nightgrid.launcher.store.Lineage.Commit;
import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Whose a results folder is and what it keeps, in every kind of storage. */
abstract class ResultsContract extends StorageContract {
  private static final String ODD = "O'Brien's étude/a+b %20 #1?&.k";

  /** Publishes a result as fdaf863 did, with no owner in the ledger. */
  abstract void publishAsVersionOne(String uid, String name, String text) throws IOException;

  @Test
  void newerJobOfTheNameMovesTheWholeFolderAsideAndEachJobFetchesItsOwn() throws Exception {
    JobStorage older = job("older", 1, 1);
    older.publish(List.of(stored(older.open(), ODD, "1"), stored(older.open(), "empty", "")));
    write("results/job/notes", "mine");
    JobStorage newer = job("newer", 2, 1);
    assertThat(newer.results().list()).isEmpty();

    publish(newer, ODD, "2");

    assertThat(results("job")).containsOnly(ODD);
    assertThat(results("job.job-older")).containsOnly(ODD, "empty", "notes");
    assertThat(fetched("newer").resolve(ODD)).hasContent("2");
    assertThat(fetched("older").resolve(ODD)).hasContent("1");
  }

  @Test
  void olderJobThatPublishesLateNeverTakesTheFolder() throws Exception {
    publish(job("displaced", 1, 1), "answer", "early");
    publish(job("newer", 3, 1), "answer", "right");

    publish(job("displaced", 1, 1), "answer", "parting");
    publish(job("late", 2, 1), "answer", "late");

    assertThat(read("results/job/answer")).isEqualTo("right");
    assertThat(results("job.job-displaced")).containsOnly("answer");
    assertThat(fetched("displaced").resolve("answer")).hasContent("parting");
    assertThat(fetched("late").resolve("answer")).hasContent("late");
  }

  @Test
  void jobThatLosesItsFolderWhileItPublishesGoesOnInItsOwn() throws Exception {
    JobStorage older = job("older", 1, 1);
    publish(older, "answer", "early");
    JobStorage newer = job("newer", 2, 1);
    var right = List.of(stored(newer.open(), "answer", "right"));
    var overtaken = new AtomicBoolean();

    older.publish(
        List.of(stored(older.open(), "a", "more"), stored(older.open(), "answer", "parting")),
        Lineage.NONE,
        () -> {
          if (!overtaken.getAndSet(true)) {
            newer.publish(right);
          }
          return true;
        });

    assertThat(results("job")).containsOnly("answer");
    assertThat(read("results/job/answer")).isEqualTo("right");
    assertThat(results("job.job-older")).containsOnly("a", "answer");
    assertThat(read("results/job.job-older/answer")).isEqualTo("parting");
  }

  @Test
  void folderThatNoJobOwnsIsKeptWhole() throws Exception {
    write("results/job/answer", "copied");

    publish(job("uid", 1, 1), "answer", "solved");

    assertThat(read("results/job/answer")).isEqualTo("solved");
    assertThat(read("results/job.kept/answer")).isEqualTo("copied");
  }

  @Test
  void resultThatTheUserEditedOrMadeIsKeptUnderAnotherName() throws Exception {
    JobStorage storage = job("uid", 1, 1);
    publish(storage, "plot", "1");
    write("results/job/notes", "mine");
    for (String edit : List.of("edited", "edited again")) {
      write("results/job/plot", edit);
      publish(storage, "plot", "2");
    }
    publish(storage, "plot", "3");

    assertThat(results("job")).containsOnly("notes", "plot", "plot.kept", "plot.kept.2");
    assertThat(read("results/job/plot")).isEqualTo("3");
    assertThat(read("results/job/plot.kept")).isEqualTo("edited");
  }

  @Test
  void earlierAttemptPublishesNothingAfterALaterOneEvenIfTheStoreHasForgotten() throws Exception {
    publish(job("uid", 1, 2), "answer", "final");

    publish(job("uid", 1, 1), "answer", "half way");

    assertThat(read("results/job/answer")).isEqualTo("final");
  }

  @Test
  void startFromZeroKeepsWhatItLacksAndTheSolversOwnRemovalsLeaveNoCopies() throws Exception {
    var first = new Commit(1, 2);
    var second = new Commit(2, 4);
    var third = new Commit(2, 5);
    publish(first, Map.of("rows", "1 2 3", "late/frame", "9", "log", "a", "mesh", "same"));

    publish(second, Map.of("rows", "1", "log", "b c", "mesh", "same", "state", "long"));
    publish(third, Map.of("rows", "1 2", "log", "b c d", "state", "s"));

    assertThat(results("job"))
        .containsOnly("rows", "log", "state", "rows.attempt-1", "late/frame.attempt-1");
    assertThat(read("results/job/rows.attempt-1")).isEqualTo("1 2 3");
    assertThat(read("results/job/rows")).isEqualTo("1 2");
  }

  @Test
  void earlierVersionStaysWhenARebuiltStoreNoLongerHasIt() throws Exception {
    publish(new Commit(1, 2), Map.of("rows.attempt-1", "1 2 3"));

    publish(new Commit(1, 3), Map.of("rows", "4"));

    assertThat(results("job")).containsOnly("rows", "rows.attempt-1");
  }

  @Test
  void resultsOfVersionOneAreFetchedContinuedAndMovedAside() throws Exception {
    publishAsVersionOne("old", "glstat", "1 2");
    assertThat(fetched("old").resolve("glstat")).hasContent("1 2");
    publish(job("new", 2, 1), "glstat", "new");
    assertThat(fetched("old").resolve("glstat")).hasContent("1 2");

    publish(job("old", 1, 2), "glstat", "1 2 3");

    assertThat(results("job.job-old")).containsOnly("glstat");
    assertThat(read("results/job.job-old/glstat")).isEqualTo("1 2 3");
  }

  @Test
  void namesModesLinksAndEmptyFoldersComeThroughAFetch() throws Exception {
    JobStorage storage = job("uid", 1, 1);
    Result text = stored(storage.open(), "", "x");
    Path latin = Path.of(URI.create("file:///T%FCr/d%E9p")).subpath(0, 2);
    for (int mode : new int[] {0644, 0750}) {
      storage.publish(
          List.of(
              new Result(
                  "T\uEFFCr/d\uEFE9p",
                  text.key(),
                  text.digest(),
                  PathAttributes.file(mode),
                  Commit.START),
              Result.withoutContent("empty", PathAttributes.folder(0770)),
              Result.withoutContent("latest", PathAttributes.link(latin))));

      Path local = fetched("uid");

      assertThat(Files.readString(local.resolve(latin))).isEqualTo("x");
      assertThat(FileModes.of(local.resolve(latin))).isEqualTo(mode);
      assertThat(local.resolve("empty")).isEmptyDirectory();
      assertThat(FileModes.of(local.resolve("empty"))).isEqualTo(0770);
      assertThat((Object) Files.readSymbolicLink(local.resolve("latest"))).isEqualTo(latin);
    }
  }

  @Test
  void nothingIsWrittenThroughALinkThatHasBecomeAFolder() throws Exception {
    JobStorage storage = job("uid", 1, 1);
    storage.open();
    Path elsewhere = Files.createDirectory(scratch.resolve("elsewhere"));
    storage.publish(List.of(Result.withoutContent("out", PathAttributes.link(elsewhere))));
    fetched("uid");

    publish(storage, "out/plot", "1");

    assertThat(fetched("uid").resolve("out/plot")).hasContent("1");
    assertThat(elsewhere).isEmptyDirectory();
  }

  private void publish(Commit commit, Map<String, String> texts) throws Exception {
    JobStorage storage = job("uid", 1, commit.attempt());
    var results = new ArrayList<Result>();
    for (Map.Entry<String, String> text : texts.entrySet()) {
      Result file = stored(storage.open(), text.getKey(), text.getValue());
      results.add(new Result(file.name(), file.key(), file.digest(), file.attributes(), commit));
    }
    storage.publish(results, Lineage.NONE.with(commit), () -> true);
  }

  private Path fetched(String uid) throws Exception {
    Path local = scratch.resolve(uid);
    Published results =
        JobStorage.of(JobOrder.forReading("job", uid, where(), "main.k"), Seaweed.CREDENTIALS)
            .results();
    assertThat(new Fetcher(results, local, uid, false, new Readings()).fetch().kept()).isEmpty();
    return local;
  }

  private List<String> results(String folder) throws IOException {
    return list("results/" + folder + "/").stream()
        .filter(name -> !name.equals(ResultsLedger.FILE))
        .toList();
  }

  JobStorage job(String uid, int createdAt, int attempt) throws IOException, JobException {
    write("main.k", "");
    return JobStorage.of(order(where(), uid, createdAt, attempt), Seaweed.CREDENTIALS);
  }

  static JobOrder order(JobOrder.Storage where, String uid, int createdAt, int attempt) {
    return new JobOrder(
        "job",
        uid,
        attempt,
        1,
        1,
        where,
        "main.k",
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
        new JobOrder.Submission("crash", Instant.ofEpochSecond(createdAt), null, null, 0, null));
  }
}
