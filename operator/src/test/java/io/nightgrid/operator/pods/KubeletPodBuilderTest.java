package io.nightgrid.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.operator.Samples;
import io.nightgrid.operator.config.ContainerJobSupport;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.signing.GangCredentialFactory;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.security.PrivateKey;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class KubeletPodBuilderTest {
  private static final PrivateKey KEY = OrderSigningKeys.generate().getPrivate();
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final ContainerJobSupport SITE =
      Samples.containers(
          "nightgrid/launcher:1",
          "nightgrid-job",
          """
          [{"mountPath": "/proj", "source": {"persistentVolumeClaim": {"claimName": "proj"}}},
           {"mountPath": "/opt/é x", "readOnly": true, "source": {"csi": {"driver": "nfs"}}},
           {"mountPath": "/aero", "namespaces": ["aero"], "source": {"csi": {"driver": "nfs"}}}]
          """);
  private static final Solver SOLVER =
      Samples.read(
          """
          metadata: {name: shell}
          spec:
            dialect: Command
            executable: /bin/sh
            image: solver:1
            env: [{name: PRICE, value: $$(HOME)}]
            preExec: [echo, $(PRICE)]
            postExec: []
          """,
          Solver.class);

  private final PodSpec pod = pod(Samples.job("impact"));

  @Test
  void podIsLeftToTheSchedulerPinnedToItsHostAndNeverPreempts() {
    assertThat(pod.getNodeName()).isNull();
    assertThat(new KubernetesSerialization().asJson(pod.getAffinity()))
        .contains("{\"key\":\"metadata.name\",\"operator\":\"In\",\"values\":[\"ws-2\"]}");
    assertThat(pod.getPreemptionPolicy()).isEqualTo("Never");
    assertThat(pod.getPriorityClassName()).isEqualTo("nightgrid-job");
    assertThat(pod.getAutomountServiceAccountToken()).isFalse();
  }

  @Test
  void jobGetsTheVolumesOfItsNamespace() {
    assertThat(pod.getContainers().get(0).getVolumeMounts())
        .filteredOn(mount -> mount.getName().startsWith("shared"))
        .extracting(VolumeMount::getMountPath, VolumeMount::getReadOnly)
        .containsExactly(tuple("/proj", false), tuple("/opt/é x", true));
  }

  @Test
  void hookGetsItsArgumentsUnexpandedAndNotTheOrder() {
    Container hook = pod.getInitContainers().get(1);

    assertThat(hook.getImage()).isEqualTo("solver:1");
    assertThat(hook.getCommand()).containsExactly("echo", "$$(PRICE)");
    assertThat(hook.getEnv())
        .extracting(EnvVar::getValue)
        .containsExactly("/nightgrid/scratch", "$$$$(HOME)");
  }

  @Test
  void credentialsComeFromTheJobsSecretAndReachTheLauncherAlone() {
    String yaml = new KubernetesSerialization().asYaml(Samples.job("impact"));
    String s3 = "s3: {url: 's3://crash/a', region: eu, secretName: keys}";
    PodSpec spec = pod(Samples.read(yaml.replace("path: \"/proj/crash\"", s3), DynaJob.class));

    assertThat(spec.getContainers().get(0).getEnv())
        .filteredOn(variable -> variable.getName().startsWith("AWS_"))
        .extracting(variable -> variable.getValueFrom().getSecretKeyRef().getName())
        .containsExactly("keys", "keys");
    assertThat(spec.getInitContainers())
        .flatMap(Container::getEnv)
        .noneMatch(variable -> variable.getName().startsWith("AWS_"));
  }

  private static PodSpec pod(DynaJob job) {
    var timing = new SchedulerTimings(MINUTE, MINUTE, MINUTE, MINUTE, MINUTE);
    RunOrder order =
        new RunOrderBuilder(
                job,
                SOLVER,
                Samples.ATTEMPT,
                Samples.NAMESPACE,
                timing,
                GangCredentialFactory.derive(KEY, "uid", 2))
            .forHost(1, null);
    return KubeletPodBuilder.of(job, SOLVER, order, SITE, KEY).getSpec();
  }
}
