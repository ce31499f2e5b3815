package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class AftermathTest {
  private static final Instant END = Run.START;
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);
  private static final Aftermath.Sweep PAIR = new Aftermath.Sweep("doors", 2);

  @Test
  void jobExpiresAtItsTimeToLiveUnlessItHasNone() {
    Aftermath.Job brief = job("brief", END, false, null);
    var kept = new Aftermath.Job(id("kept"), "1", END, END, null, false, null, null);
    List<Aftermath.Job> jobs = List.of(brief, kept, job("running", null, false, null));

    assertThat(Aftermath.of(jobs, null, END.plus(HOUR).minusMillis(1)).expired()).isEmpty();
    assertThat(Aftermath.of(jobs, null, END.plus(HOUR)))
        .isEqualTo(new Aftermath(List.of(), List.of(brief)));
  }

  @Test
  void jobStaysUntilItsNoticeIsDeliveredOrGivenUp() {
    List<Aftermath.Job> owed = List.of(job("a", END, false, null));
    List<Aftermath.Job> told = List.of(job("a", END, true, null));

    assertThat(Aftermath.of(owed, DAY, END.plus(HOUR)))
        .isEqualTo(new Aftermath(List.of(new Aftermath.Notice(null, owed, END)), List.of()));
    assertThat(Aftermath.of(told, DAY, END.plus(HOUR))).isEqualTo(new Aftermath(List.of(), told));
    assertThat(Aftermath.of(owed, DAY, END.plus(DAY))).isEqualTo(new Aftermath(List.of(), owed));
  }

  @Test
  void sweepHasOneNoticeAndStaysWholeUntilItsLastJobEnds() {
    Aftermath.Job early = job("a", END, false, PAIR);
    Instant later = END.plus(Duration.ofDays(3));

    assertThat(Aftermath.of(List.of(early, job("b", null, false, PAIR)), DAY, later))
        .isEqualTo(new Aftermath(List.of(), List.of()));

    List<Aftermath.Job> both = List.of(early, job("b", later, false, PAIR));
    assertThat(Aftermath.of(both, DAY, later).notices())
        .containsExactly(new Aftermath.Notice("doors", both, later));
  }

  @Test
  void sweepThatIsShortOfJobsEndsOnlyOnceNoMoreAreComing() {
    List<Aftermath.Job> half = List.of(job("a", END, false, PAIR));
    Instant settled = END.plus(Aftermath.SUBMITTING);

    assertThat(Aftermath.of(half, DAY, settled).notices()).isEmpty();
    assertThat(Aftermath.of(half, DAY, settled.plusSeconds(1)).notices()).hasSize(1);
  }

  @Test
  void jobStaysWhileAnotherIsYetToBeTiedToItsDump() {
    var next = new Aftermath.Job(id("b"), "1", END, null, HOUR, false, null, "a");

    assertThat(
            Aftermath.of(List.of(job("a", END, true, null), next), null, END.plus(DAY)).expired())
        .isEmpty();
  }

  private static Aftermath.Job job(
      String name, @Nullable Instant end, boolean announced, Aftermath.@Nullable Sweep sweep) {
    return new Aftermath.Job(id(name), "1", END, end, HOUR, announced, sweep, null);
  }

  private static JobId id(String name) {
    return new JobId("crash", name, "uid-" + name);
  }
}
