package io.nightgrid.operator.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.nightgrid.operator.Samples;
import io.nightgrid.operator.concurrent.ReplanSignal;
import io.nightgrid.scheduler.model.site.HostResources;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForeignPodCacheTest {
  @Test
  void requestsAddUpAsForKubeSchedulerAndAreRoundedUpOnce() {
    var pods = new ForeignPodCache(new ReplanSignal());
    Pod web =
        Samples.read(
            """
            metadata: {name: web, namespace: shop}
            spec:
              nodeName: hpc-1
              initContainers:
                - {restartPolicy: Always, resources: {requests: {cpu: 200m, memory: 1Gi}}}
                - {resources: {requests: {cpu: 100m, memory: 3Gi}}}
              containers: [{resources: {requests: {cpu: 1100m, memory: 1Gi}}}, {name: bare}]
            """,
            Pod.class);
    pods.changed(web);
    pods.changed(
        Samples.read(
            "metadata: {name: logs}\nspec: {nodeName: hpc-1, containers: [{resources: {requests: {cpu: 600m}}}]}",
            Pod.class));

    assertThat(pods.requestsOn(Stream.of("hpc-1")))
        .containsEntry("hpc-1", new HostResources(2, 4L << 30, 0));

    pods.deleted(web);
    assertThat(pods.requestsOn(Stream.of("hpc-1")))
        .containsEntry("hpc-1", new HostResources(1, 0, 0));
  }
}
