package io.nightgrid.storage.backend;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.store.CommitLineage;
import io.nightgrid.storage.store.CommitLineage.Commit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Whose a results folder is and what it keeps, in every kind of storage. */
public abstract class ResultsContract extends StorageContract {

  @Test
  void jobThatLosesItsFolderWhileItPublishesGoesOnInItsOwn() throws Exception {
    JobStorage older = job("older", 1, 1);
    publish(older, "answer", "early");
    JobStorage newer = job("newer", 2, 1);
    var right = List.of(stored(newer.open(), "answer", "right"));
    var overtaken = new AtomicBoolean();

    older.publish(
        List.of(stored(older.open(), "a", "more"), stored(older.open(), "answer", "parting")),
        CommitLineage.NONE,
        fromStore(older),
        () -> {
          if (!overtaken.getAndSet(true)) {
            publish(newer, right);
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
  void longerVersionGoesOnceItsWorkHasBeenDoneAgainUnlessTheUserEditedIt() throws Exception {
    publish(new Commit(1, 2), Map.of("rows", "1 2 3", "late", "9", "plot", "a b"));
    publish(new Commit(2, 4), Map.of("rows", "1", "plot", "a"));
    publish(new Commit(2, 5), Map.of("rows", "1 2", "plot", "a"));
    write("results/job/plot.attempt-1", "edited");

    publish(new Commit(2, 6), Map.of("rows", "1 2 3", "late", "9", "plot", "a b c d e"));

    assertThat(results("job")).containsOnly("rows", "late", "plot", "plot.attempt-1");
  }

  @Test
  void earlierVersionStaysWhenARebuiltStoreNoLongerHasIt() throws Exception {
    publish(new Commit(1, 2), Map.of("rows.attempt-1", "1 2 3"));

    publish(new Commit(1, 3), Map.of("rows", "4"));

    assertThat(results("job")).containsOnly("rows", "rows.attempt-1");
  }

  private void publish(Commit commit, Map<String, String> texts) throws Exception {
    JobStorage storage = job("uid", 1, commit.attempt());
    var results = new ArrayList<ResultFile>();
    for (Map.Entry<String, String> text : texts.entrySet()) {
      ResultFile file = stored(storage.open(), text.getKey(), text.getValue());
      results.add(result(file.name(), file.key(), file.digest(), file.attributes(), commit));
    }
    storage.publish(results, CommitLineage.NONE.with(commit), fromStore(storage), () -> true);
  }
}
