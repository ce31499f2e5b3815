package io.nightgrid.cli.steer;

import static io.nightgrid.cli.job.SampleJobs.ended;
import static io.nightgrid.cli.job.SampleJobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.cli.Run;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.shell.Kubectl;
import org.junit.jupiter.api.Test;

class ChangeTest {
  private static final JobTree RUNNING = job("a", "'retry': 2", "'phase': 'Running'");
  private static final Kubectl KUBECTL = Kubectl.onPath("/my files/config", null, "crash");
  private static final String AGAIN =
      "{\"retry\":3,\"stop\":false,\"cancel\":false,\"suspend\":false}";

  @Test
  void retryClearsWhatWouldEndTheJobAgain() {
    assertThat(patch(Change.RETRY, ended("a", "'retry': 2, 'stop': true", "Stopped")))
        .isEqualTo(AGAIN);
  }

  @Test
  void resumeWakesAJobThatGaveUp() {
    JobTree job = job("a", "'retry': 2", "'phase': 'Suspended', 'reason': 'NoProgress'");

    assertThat(patch(Change.RESUME, job)).isEqualTo(AGAIN);
  }

  @Test
  void resumeAtAQueuesLimitIsRefusedWithTheOperatorsRemedy() {
    String status = "'phase': 'Suspended', 'reason': 'LimitReached', 'message': 'Move it.'";

    assertThat(Change.RESUME.judge(job("a", "", status), KUBECTL))
        .isEqualTo(new Verdict.Impossible("can't be resumed. Move it."));
  }

  @Test
  void cancelOvertakesAStopThatIsUnderWay() {
    JobTree job = job("a", "'stop': true", "'phase': 'Checkpointing'");

    assertThat(patch(Change.CANCEL, job)).isEqualTo("{\"cancel\":true}");
    assertThat(Change.STOP.judge(job, KUBECTL)).isInstanceOf(Verdict.Needless.class);
  }

  @Test
  void endingAJobThatHasEndedIsNoError() {
    assertThat(Change.CANCEL.judge(ended("a", "", "Failed"), KUBECTL))
        .isEqualTo(new Verdict.Needless("already Failed"));
  }

  @Test
  void changeThatWouldDoNothingIsRefusedWithWhatToDoInstead() {
    assertThat(Change.RETRY.judge(RUNNING, KUBECTL)).isInstanceOf(Verdict.Impossible.class);
    assertThat(Change.RETRY.judge(ended("a", "", "Succeeded"), KUBECTL))
        .asString()
        .contains("submit --restart-from a -n crash");
    assertThat(Change.RESUME.judge(ended("a", "", "Stopped"), KUBECTL))
        .asString()
        .contains("nightgrid retry a -n crash --kubeconfig '/my files/config'");
  }

  @Test
  void emptySelectorIsNotEveryJob() {
    assertThat(Run.of("cancel").exit()).isEqualTo(2);
    assertThat(Run.of("cancel", "-A").exit()).isEqualTo(2);
    assertThat(Run.of("cancel", "-l", " ").exit()).isEqualTo(2);
    assertThat(Run.of("cancel", "a", "--all").exit()).isEqualTo(2);
  }

  private static String patch(Change change, JobTree job) {
    return ((Verdict.Patch) change.judge(job, KUBECTL)).spec().toString();
  }
}
