package io.nightgrid.cli.submit;

import static io.nightgrid.cli.job.SampleJobs.ended;
import static io.nightgrid.cli.job.SampleJobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.terminal.TerminalWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobCompletionWaiterTest {
  private final StringWriter err = new StringWriter();
  private final JobCompletionWaiter waiter =
      new JobCompletionWaiter(
          List.of(job("a", "", ""), job("b", "", "")),
          new ProgressBar(new TerminalWriter(new PrintWriter(err))));

  @Test
  void failureOutweighsALaterCancellation() {
    waiter.changed(ended("a", "", "Failed"));
    assertThat(waiter.isDone()).isFalse();
    waiter.changed(ended("b", "", "Cancelled"));

    assertThat(waiter.isDone()).isTrue();
    assertThat(waiter.outcome()).isEqualTo(ExitCode.JOB_FAILED);
    assertThat(err.toString()).contains("50% 1 of 2 jobs have ended");
  }

  @Test
  void jobThatExpiresAsItSucceedsHasSucceeded() {
    waiter.deleted(ended("a", "", "Succeeded"));
    waiter.changed(ended("stranger", "", "Failed"));
    waiter.changed(ended("b", "", "Succeeded"));

    assertThat(waiter.outcome()).isEqualTo(ExitCode.OK);
  }

  @Test
  void jobThatIsDeletedBeforeItsEndIsNoSuccess() {
    waiter.deleted(job("a", "", "'phase': 'Running'"));
    waiter.changed(ended("b", "", "Succeeded"));

    assertThat(waiter.outcome()).isEqualTo(ExitCode.JOB_ENDED_EARLY);
  }
}
