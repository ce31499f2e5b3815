package io.nightgrid.cli.control;

import static io.nightgrid.cli.job.SampleJobs.ended;
import static io.nightgrid.cli.job.SampleJobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.CommandResult;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JobControlTest {
  private static final DynaJobView RUNNING = job("a", "'retry': 2", "'phase': 'Running'");
  private static final Kubectl KUBECTL = Kubectl.onPath("/my files/config", null, "crash");
  private static final String AGAIN =
      "{\"retry\":3,\"stop\":false,\"cancel\":false,\"suspend\":false}";

  @Test
  void retryClearsWhatWouldEndTheJobAgain() {
    assertThat(patch(JobControl.RETRY, ended("a", "'retry': 2, 'stop': true", "Stopped")))
        .isEqualTo(AGAIN);
  }

  @Test
  void resumeRequeuesAJobThatMadeNoProgress() {
    DynaJobView job = job("a", "'retry': 2", "'phase': 'Suspended', 'reason': 'NoProgress'");

    assertThat(patch(JobControl.RESUME, job)).isEqualTo(AGAIN);
  }

  @Test
  void resumeAtAQueuesLimitIsRefusedWithTheOperatorsRemedy() {
    String status = "'phase': 'Suspended', 'reason': 'LimitReached', 'message': 'Move it.'";

    assertThat(JobControl.RESUME.decide(job("a", "", status), KUBECTL))
        .isEqualTo(new PatchDecision.Refused("can't be resumed. Move it."));
  }

  @Test
  void cancelOvertakesAStopThatIsUnderWay() {
    DynaJobView job = job("a", "'stop': true", "'phase': 'Checkpointing'");

    assertThat(patch(JobControl.CANCEL, job)).isEqualTo("{\"cancel\":true}");
    assertThat(JobControl.STOP.decide(job, KUBECTL)).isInstanceOf(PatchDecision.Unchanged.class);
  }

  @Test
  void endingAJobThatHasEndedIsNoError() {
    assertThat(JobControl.CANCEL.decide(ended("a", "", "Failed"), KUBECTL))
        .isEqualTo(new PatchDecision.Unchanged("already Failed"));
  }

  @Test
  void changeThatWouldDoNothingIsRefusedWithWhatToDoInstead() {
    assertThat(JobControl.RETRY.decide(RUNNING, KUBECTL)).isInstanceOf(PatchDecision.Refused.class);
    assertThat(JobControl.RETRY.decide(ended("a", "", "Succeeded"), KUBECTL))
        .asString()
        .contains("submit --restart-from a -n crash");
    assertThat(JobControl.RESUME.decide(ended("a", "", "Stopped"), KUBECTL))
        .asString()
        .contains("nightgrid retry a -n crash --kubeconfig '/my files/config'");
  }

  @Test
  void emptySelectorIsNotEveryJob() {
    assertThat(CommandResult.of("cancel").exit()).isEqualTo(2);
    assertThat(CommandResult.of("cancel", "-A").exit()).isEqualTo(2);
    assertThat(CommandResult.of("cancel", "-l", " ").exit()).isEqualTo(2);
    assertThat(CommandResult.of("cancel", "a", "--all").exit()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"SUSPEND", "ACCEPT", "TOP", "STOP", "CANCEL", "RETRY"})
  void patchSetsOnlyFieldsOfTheApiType(JobControl control) {
    DynaJobView job = job("a", "", "'phase': 'Pending', 'reason': 'BackingOff'");

    JsonNode patch = ApiJson.read(patch(control, job));

    assertThat(patch.fieldNames())
        .toIterable()
        .isNotEmpty()
        .allMatch(ApiJson.toTree(job.spec())::has);
  }

  private static String patch(JobControl change, DynaJobView job) {
    return ((PatchDecision.Patch) change.decide(job, KUBECTL)).spec().toString();
  }
}
