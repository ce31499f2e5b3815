package io.nightgrid.launcher.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.launcher.checkpoint.Manifest.Kind;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.DirectoryStore;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  private static final Setup SETUP = new Setup("build", 12, "desktop");

  @TempDir Path folder;
  private Store store;

  @BeforeEach
  void openStore() throws IOException {
    store = new DirectoryStore(Files.createDirectory(folder.resolve("store")));
  }

  @Test
  void attemptThatWasCutOffCannotCommitOnceItsSuccessorHasBegun() throws Exception {
    Journal first = begin(1);
    Manifest last = checkpoint(first, 1);

    History seen = new Journal(store, 2, SETUP).begin(false);

    assertThat(seen.checkpoints()).containsExactly(last);
    assertThatThrownBy(() -> checkpoint(first, 1)).isInstanceOf(SupersededException.class);
  }

  @Test
  void attemptThatStartsLateDoesNotSupersedeAHigherOne() throws Exception {
    Journal third = begin(3);

    assertThatThrownBy(() -> begin(2)).isInstanceOf(SupersededException.class);
    assertThat(checkpoint(third, 3).number()).isEqualTo(2);
  }

  @Test
  void finishedJobTakesNoMoreManifests() throws Exception {
    Manifest finished = begin(1).commit(Kind.FINISHED, null, Snapshot.EMPTY, Duration.ZERO);

    assertThat(new Journal(store, 2, SETUP).begin(false).finished()).contains(finished);
    assertThat(store.list(Keys.MANIFESTS)).hasSize(2);
  }

  @Test
  void pruningKeepsTheFilesOfTheLastTwoAndEveryNumber() throws Exception {
    Journal journal = begin(1);
    checkpoint(journal, 1);
    Manifest second = checkpoint(journal, 1);
    Manifest third = checkpoint(journal, 1);

    journal.prune();

    assertThat(store.list(Keys.FILES)).containsExactlyInAnyOrder(keyOf(second), keyOf(third));
    assertThat(store.list(Keys.MANIFESTS)).hasSize(4);
  }

  @Test
  void lastTwoCheckpointsOutlastAnyNumberOfFailuresAndStops() throws Exception {
    Journal first = begin(1);
    Manifest older = checkpoint(first, 1);
    Manifest newer = checkpoint(first, 1);

    for (int attempt = 2; attempt < 6; attempt++) {
      Journal journal = begin(attempt);
      journal.resumedFrom(newer);
      Kind kind = attempt % 2 == 0 ? Kind.FAILED : Kind.STOPPED;
      Manifest outputs = journal.commit(kind, null, upload(journal, attempt), Duration.ZERO);
      journal.prune();

      assertThat(store.list(Keys.FILES)).containsOnly(keyOf(older), keyOf(newer), keyOf(outputs));
    }
  }

  @Test
  void checkpointThatWasPassedOverIsPrunedByNoLaterAttempt() throws Exception {
    Manifest passedOver = checkpoint(begin(1), 1);
    new DamageReports(store).passOver(passedOver.number());
    Manifest spare = checkpoint(begin(2), 2);

    Journal third = begin(3);
    checkpoint(third, 3);
    checkpoint(third, 3);
    third.prune();

    assertThat(store.list(Keys.FILES)).contains(keyOf(passedOver)).doesNotContain(keyOf(spare));
  }

  @Test
  void removedStoreIsRebuiltWithEveryNumberAndNoFileThatItHasLost() throws Exception {
    Journal journal = begin(1);
    checkpoint(journal, 1);
    Manifest lost = checkpoint(journal, 1);
    emptyStore();

    assertThat(journal.isIntact()).isFalse();
    journal.rebuild();

    assertThat(journal.stillStored(journal.base()).files()).isEmpty();
    assertThat(checkpoint(journal, 1).number()).isEqualTo(lost.number() + 1);
    assertThat(History.read(store).unreadable()).isEmpty();
  }

  @Test
  void successorThatRebuildsARemovedStoreFirstStillShutsOutTheAttemptBefore() throws Exception {
    Journal first = begin(1);
    Journal second = begin(2);
    emptyStore();

    second.rebuild();

    assertThat(first.isIntact()).isFalse();
    assertThatThrownBy(first::rebuild).isInstanceOf(SupersededException.class);
    assertThat(History.read(store).manifests()).allMatch(manifest -> manifest.attempt() == 2);
  }

  @Test
  void successorTakesARemovedStoreBackFromAnAttemptThatWokeAndRebuiltIt() throws Exception {
    Journal first = begin(1);
    Journal second = begin(2);
    emptyStore();
    first.rebuild();
    checkpoint(first, 1);

    assertThat(second.isIntact()).isFalse();
    second.rebuild();

    assertThatThrownBy(() -> checkpoint(first, 1)).isInstanceOf(SupersededException.class);
    assertThat(checkpoint(second, 2).number()).isEqualTo(4);
  }

  @Test
  void discardingLosesToAnAttemptThatHasBegunAndOtherwiseShutsOutEarlierOnes() throws Exception {
    Manifest saved = checkpoint(begin(1), 1);
    History beforeRetry = History.read(store);
    Journal second = begin(2);

    assertThat(Pruning.discardAll(store, beforeRetry)).isFalse();
    assertThat(store.list(Keys.FILES)).containsOnly(keyOf(saved));
    assertThat(Pruning.discardAll(store, History.read(store))).isTrue();

    assertThat(store.list(Keys.FILES)).isEmpty();
    assertThatThrownBy(second::checkCurrent).isInstanceOf(SupersededException.class);
    assertThat(second.newerOutputs()).isEmpty();
    assertThat(new Journal(store, 3, SETUP).begin(false).checkpoints()).isEmpty();
  }

  @Test
  void attemptThatPrunesLateSparesItsSuccessorsFiles() throws Exception {
    Journal first = begin(1);
    Manifest own = checkpoint(first, 1);
    Manifest successors = checkpoint(begin(2), 2);

    first.prune();

    assertThat(store.list(Keys.FILES)).containsExactlyInAnyOrder(keyOf(own), keyOf(successors));
  }

  @Test
  void damagedManifestIsPassedOverAndKeepsItsNumber() throws Exception {
    Journal first = begin(1);
    Manifest sound = checkpoint(first, 1);
    checkpoint(first, 1);
    Files.writeString(folder.resolve("store/manifests/000003.json"), "{\"version\":1,\"num");

    var second = new Journal(store, 2, SETUP);

    History history = second.begin(false);
    assertThat(history.checkpoints()).containsExactly(sound);
    assertThat(history.unreadableAfter(sound.number())).containsExactly(3);
    assertThat(second.nextNumber()).isEqualTo(5);
  }

  @Test
  void manifestOfANewerReleaseInterruptsTheJobRatherThanBeingPassedOver() throws Exception {
    store.createIfAbsent(Keys.manifest(1), "{\"version\":%d}".formatted(Manifest.VERSION + 1));

    assertThatThrownBy(() -> begin(2))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("Upgrade");
  }

  @Test
  void checkpointResumesOnlyWithItsBuildAndRankCount() throws Exception {
    Manifest checkpoint = checkpoint(begin(1), 1);

    new Setup("build", 12, "dedicated").checkResumes(checkpoint);
    assertThatThrownBy(() -> new Setup("build", 8, "desktop").checkResumes(checkpoint))
        .hasMessageContaining("written by 12 ranks");
    assertThatThrownBy(() -> new Setup("other", 12, "desktop").checkResumes(checkpoint))
        .hasMessageContaining("is now other");
  }

  private Journal begin(int attempt) throws Exception {
    var journal = new Journal(store, attempt, SETUP);
    journal.begin(false);
    return journal;
  }

  private void emptyStore() throws IOException {
    Pruning.delete(store, store.list(""));
  }

  private Manifest checkpoint(Journal journal, int attempt) throws Exception {
    Snapshot snapshot = upload(journal, attempt);
    return journal.commit(Kind.CHECKPOINT, new Dump("dump", "step 1"), snapshot, Duration.ZERO);
  }

  private Snapshot upload(Journal journal, int attempt) throws Exception {
    String key = Keys.file(attempt, journal.nextNumber(), 0, "dump");
    Digest digest = store.upload(Files.writeString(folder.resolve("dump"), key), 1000, key);
    var file = new StoredFile("dump", StoredFile.Role.DUMP, 0, key, digest, Instant.EPOCH, false);
    return new Snapshot(List.of(), List.of(file));
  }

  private static String keyOf(Manifest manifest) {
    return manifest.snapshot().files().get(0).key();
  }
}
