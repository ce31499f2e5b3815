package io.nightgrid.operator.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.nightgrid.operator.Samples;
import io.nightgrid.operator.concurrent.ReplanSignal;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod;
import io.nightgrid.scheduler.model.job.BoundJobPod;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.site.HostResources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobPodCacheTest {
  private static final JobId JOB = new JobId("crash", "impact", "uid");
  private static final AttemptOutcome STOPPED =
      new AttemptOutcome(
          1, AttemptOutcome.Kind.STOPPED, "Stopped.", null, null, null, null, null, List.of());

  private final JobPodCache pods = new JobPodCache(new ReplanSignal());

  @Test
  void podHoldsItsHostFromItsCreationUntilItEnds() {
    pods.assumeCreated(pod("crash", "Pending", "", ""));
    assertThat(pods.boundPods())
        .containsExactly(new BoundJobPod("uid", 1, "ws-1", new HostResources(4, 0, 0)));

    pods.changed(pod("crash", "Failed", "", "not JSON"));
    assertThat(pods.boundPods()).isEmpty();
    assertThat(pods.of(JOB).get(0).outcome()).isNull();
  }

  @Test
  void outcomeOfADeletedPodIsRememberedEvenIfItsCreationIsAnsweredLate() {
    pods.deleted(pod("crash", "Succeeded", "", VersionedJson.write(STOPPED)));
    pods.assumeCreated(pod("crash", "Pending", "", ""));

    assertThat(pods.of(JOB))
        .singleElement()
        .extracting(ObservedGangPod::gone, ObservedGangPod::outcome)
        .containsExactly(true, STOPPED);
  }

  @ParameterizedTest
  @CsvSource({"OwnerReturned, true", "SetupFailed, true", "WindowClosed, false", "'', false"})
  void hostThatEvictedAPodCoolsDown(String reason, boolean rests) {
    pods.changed(pod("crash", "Failed", reason, ""));

    assertThat(pods.coolingDown("ws-1")).isEqualTo(rests);
  }

  @Test
  void nodeCoolsDownWhileThePodThatPreemptedOursIsBeingBound() {
    Pod pod = pod("crash", "Succeeded", "", "");
    pod.getMetadata().setDeletionTimestamp("2027-01-12T20:00:00Z");
    pod.getSpec().setInitContainers(pod.getSpec().getContainers());
    String preempted = "{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}";
    pod.getStatus().setConditions(List.of(Samples.read("--- " + preempted, PodCondition.class)));

    pods.changed(pod);

    assertThat(pods.coolingDown("ws-1")).isTrue();
    assertThat(pods.present()).containsExactly(Map.entry(JOB, pods.of(JOB)));
  }

  @Test
  void podInAnotherNamespaceIsNoPartOfTheJob() {
    pods.changed(pod("other", "Failed", "", VersionedJson.write(STOPPED)));

    assertThat(pods.of(JOB)).isEmpty();
  }

  private static Pod pod(String namespace, String phase, String reason, String message) {
    return Samples.read(
        """
        metadata:
          name: impact-1-0
          namespace: %s
          ownerReferences: [{name: impact, uid: uid}]
          labels: {nightgrid.io/job-uid: uid, nightgrid.io/attempt: '1', nightgrid.io/host-index: '0'}
        spec: {nodeName: ws-1, containers: [{name: launcher, resources: {requests: {cpu: '4'}}}]}
        status:
          phase: %s
          reason: '%s'
          containerStatuses: [{name: launcher, state: {terminated: {message: '%s'}}}]
        """
            .formatted(namespace, phase, reason, message),
        Pod.class);
  }
}
