package io.nightgrid.operator.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.nightgrid.operator.Samples;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodDisruptionMapperTest {
  private static final String KILLED =
      "containerStatuses: [{name: launcher, state: {terminated: {exitCode: 137}}}]";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          PODS_REFUSED | released. No claim. | conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: No claim.}]
          PODS_REFUSED | its place on hpc-1  | phase: Failed, reason: OutOfcpu
          HOST_UNFIT   | used. Low on disk.  | phase: Failed, reason: Evicted, message: Low on disk.
          SETUP_FAILED | hpc-1. No Secret.   | containerStatuses: [{name: launcher, state: {waiting: {reason: CreateContainerConfigError, message: No Secret.}}}]
          SETUP_FAILED | with 3. No licence. | initContainerStatuses: [{name: pre-exec, state: {terminated: {exitCode: 3, message: No licence.}}}]
          OUT_OF_MEMORY| memoryPerRank       | containerStatuses: [{name: launcher, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]
          """)
  void disruptionHasAReasonAndAMessage(TerminationReason cause, String words, String status) {
    ObservedGangPod.Disruption disruption =
        PodDisruptionMapper.of(pod("", status), "hpc-1", false).disruption();

    assertThat(disruption.cause()).isEqualTo(cause);
    assertThat(disruption.message()).contains(words);
  }

  @Test
  void podThatIsOnItsWayHasAnAddressAndNoDisruption() {
    String status =
        "podIP: 10.1.0.7, containerStatuses: [{name: launcher, state: {waiting: {reason: PodInitializing}}}]";

    assertThat(PodDisruptionMapper.of(pod("", status), "hpc-1", false))
        .isEqualTo(new ObservedGangPod.Container("10.1.0.7", null));
  }

  @Test
  void exitIsNoDisruptionIfTheLauncherExplainedItOrThePodWasDeleted() {
    Pod deleted = pod("deletionTimestamp: '2027-01-12T20:00:00Z'", KILLED);

    assertThat(PodDisruptionMapper.of(pod("", KILLED), "hpc-1", true).disruption()).isNull();
    assertThat(PodDisruptionMapper.of(deleted, "hpc-1", false).disruption()).isNull();
  }

  private static Pod pod(String metadata, String status) {
    return Samples.read(
        "metadata: {%s}\nspec: {initContainers: [{name: install}]}\nstatus: {%s}"
            .formatted(metadata, status),
        Pod.class);
  }
}
