package io.nightgrid.scheduler.completion;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.scheduler.lifecycle.JobFixture;
import io.nightgrid.scheduler.model.job.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CompletionActionsTest {
  private static final Instant END = JobFixture.START;
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);
  private static final CompletionActions.Sweep PAIR = new CompletionActions.Sweep("doors", 2);

  @Test
  void jobExpiresAtItsTimeToLiveUnlessItHasNone() {
    CompletionActions.Job brief = job("brief", END, false, null);
    var kept =
        new CompletionActions.Job(
            id("kept"), "1", END, END, null, false, null, List.of(), List.of());
    List<CompletionActions.Job> jobs = List.of(brief, kept, job("running", null, false, null));

    assertThat(CompletionActions.of(jobs, null, END.plus(HOUR).minusMillis(1)).expired()).isEmpty();
    assertThat(CompletionActions.of(jobs, null, END.plus(HOUR)))
        .isEqualTo(new CompletionActions(List.of(), List.of(brief)));
  }

  @Test
  void jobStaysUntilItsNotificationIsDeliveredOrGivenUp() {
    List<CompletionActions.Job> owed = List.of(job("a", END, false, null));
    List<CompletionActions.Job> told = List.of(job("a", END, true, null));

    assertThat(CompletionActions.of(owed, DAY, END.plus(HOUR)))
        .isEqualTo(
            new CompletionActions(
                List.of(new CompletionActions.Notification(null, owed, END)), List.of()));
    assertThat(CompletionActions.of(told, DAY, END.plus(HOUR)))
        .isEqualTo(new CompletionActions(List.of(), told));
    assertThat(CompletionActions.of(owed, DAY, END.plus(DAY)))
        .isEqualTo(new CompletionActions(List.of(), owed));
  }

  @Test
  void sweepHasOneNotificationAndStaysWholeUntilItsLastJobEnds() {
    CompletionActions.Job early = job("a", END, false, PAIR);
    Instant later = END.plus(Duration.ofDays(3));

    assertThat(CompletionActions.of(List.of(early, job("b", null, false, PAIR)), DAY, later))
        .isEqualTo(new CompletionActions(List.of(), List.of()));

    List<CompletionActions.Job> both = List.of(early, job("b", later, false, PAIR));
    assertThat(CompletionActions.of(both, DAY, later).notifications())
        .containsExactly(new CompletionActions.Notification("doors", both, later));
  }

  @Test
  void sweepThatIsShortOfJobsEndsOnlyOnceNoMoreAreComing() {
    List<CompletionActions.Job> half = List.of(job("a", END, false, PAIR));
    Instant settled = END.plus(CompletionActions.SWEEP_SUBMISSION_TIMEOUT);

    assertThat(CompletionActions.of(half, DAY, settled).notifications()).isEmpty();
    assertThat(CompletionActions.of(half, DAY, settled.plusSeconds(1)).notifications()).hasSize(1);
  }

  @Test
  void jobStaysWhileAnotherIsYetToBeTiedToItsDump() {
    var next =
        new CompletionActions.Job(
            id("b"), "1", END, null, HOUR, false, null, List.of("a"), List.of());

    assertThat(
            CompletionActions.of(List.of(job("a", END, true, null), next), null, END.plus(DAY))
                .expired())
        .isEmpty();
  }

  @Test
  void sweepStaysWhileAJobIsYetToNoteItsEnd() {
    var next =
        new CompletionActions.Job(
            id("c"), "1", END, null, HOUR, false, null, List.of(), List.of("doors"));
    var jobs = List.of(job("a", END, true, PAIR), job("b", END, true, PAIR), next);

    assertThat(CompletionActions.of(jobs, null, END.plus(DAY)).expired()).isEmpty();
    assertThat(CompletionActions.of(jobs.subList(0, 2), null, END.plus(DAY)).expired()).hasSize(2);
  }

  private static CompletionActions.Job job(
      String name,
      @Nullable Instant end,
      boolean announced,
      CompletionActions.@Nullable Sweep sweep) {
    return new CompletionActions.Job(
        id(name), "1", END, end, HOUR, announced, sweep, List.of(), List.of());
  }

  private static JobId id(String name) {
    return new JobId("crash", name, "uid-" + name);
  }
}
