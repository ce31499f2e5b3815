package io.nightgrid.launcher.attempt.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureClassifierTest {
  private static final AttemptVerdict CRASH =
      new AttemptVerdict(Kind.FAILED, "Exited with 139.", 139, true, null, List.of());
  private static final CheckpointReport FIFTH =
      new CheckpointReport(5, 1, Instant.EPOCH, "step 1", 1, Duration.ZERO);

  @Test
  void crashFailsAJobOnlyIfItHasFailedSinceItsLastCheckpoint() {
    assertThat(FailureClassifier.classify(CRASH, FIFTH, failedAt(4)).kind())
        .isEqualTo(Kind.INTERRUPTED);
    assertThat(FailureClassifier.classify(CRASH, FIFTH, failedAt(6))).isEqualTo(CRASH);
  }

  @Test
  void crashBeforeTheFirstCheckpointIsTriedOnceMoreToo() {
    AttemptVerdict first =
        FailureClassifier.classify(CRASH, null, new ManifestHistory(0, List.of(), List.of()));

    assertThat(first.kind()).isEqualTo(Kind.INTERRUPTED);
    assertThat(first.message()).endsWith("tried once more from the start.");
    assertThat(FailureClassifier.classify(CRASH, null, failedAt(2))).isEqualTo(CRASH);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ERROR: I/O error while writing restart (src/write_restart.cpp:408)",
        "forrtl: severe (38): error during write, unit 21",
        "Fortran runtime error: Input/output error"
      })
  void failedWriteInterruptsAJobWithOrWithoutACheckpoint(String words) {
    var verdict = new AttemptVerdict(Kind.FAILED, words);

    assertThat(FailureClassifier.classify(verdict, null, failedAt(2)).kind())
        .isEqualTo(Kind.INTERRUPTED);
    assertThat(FailureClassifier.classify(verdict, FIFTH, failedAt(6)).kind())
        .isEqualTo(Kind.INTERRUPTED);
  }

  @Test
  void errorThatTheSolverNamesFailsAtOnceUnlessItIsAFullDisk() {
    var error = new AttemptVerdict(Kind.FAILED, "ERROR: Lost atoms");
    var full = new AttemptVerdict(Kind.FAILED, "ERROR: Cannot open file: Disk quota exceeded");

    assertThat(FailureClassifier.classify(error, FIFTH, failedAt(4))).isEqualTo(error);
    assertThat(FailureClassifier.classify(full, FIFTH, failedAt(6)).kind())
        .isEqualTo(Kind.INTERRUPTED);
  }

  @Test
  void writeThatFindsNoRoomSaysWhereToMakeSome() {
    assertThat(FailureClassifier.verdictOf(new IOException("No space left on device")).message())
        .contains("No space left on device", "job's folder", "scratch");
  }

  @Test
  void fullDiskDoesNotUseUpTheTryThatFollowsACrash() {
    var full = new AttemptVerdict(Kind.FAILED, "ERROR: No space left on device");

    assertThat(FailureClassifier.countsAgainstJob(full)).isFalse();
    assertThat(FailureClassifier.countsAgainstJob(CRASH)).isTrue();
  }

  @Test
  void wrongInstallationFailsOnlyAJobThatHasNoCheckpoint() throws Exception {
    var fault = new JobSetupException("This is not Open MPI.");

    assertThat(FailureClassifier.failUnlessCheckpointed(fault, false)).isSameAs(fault);
    assertThatIOException()
        .isThrownBy(
            () -> assertThat(FailureClassifier.failUnlessCheckpointed(fault, true)).isNull())
        .withMessage("This is not Open MPI.");
  }

  private static ManifestHistory failedAt(int number) {
    var setup = new SolverRunSetup("build", 1, "type");
    var failed =
        new CheckpointManifest(
            1,
            number,
            1,
            CheckpointManifest.Kind.FAILED,
            Instant.EPOCH,
            Duration.ZERO,
            setup,
            null,
            StoredFileSet.EMPTY,
            null);
    return new ManifestHistory(number, List.of(failed), List.of());
  }
}
