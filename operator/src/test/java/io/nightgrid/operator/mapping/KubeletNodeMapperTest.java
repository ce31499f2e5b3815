package io.nightgrid.operator.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.nightgrid.operator.Samples;
import io.nightgrid.scheduler.model.site.HostResources;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeletNodeMapperTest {
  @Test
  void labelsSayWhatAnAgentWouldReport() {
    SchedulableHost host =
        host(
            "nightgrid.io/machine-type: r650, nightgrid.io/cpu-factor: '1.5', nightgrid.io/os: el9, software.nightgrid.io/ansa: ''",
            "");

    assertThat(host.unfitReason()).isNull();
    assertThat(host.machine())
        .isEqualTo(
            new SchedulableHost.Machine(
                "r650",
                1.5,
                new HostResources(63, 0, 0),
                "",
                new SchedulableHost.Traits(0, "el9", List.of("ansa"), null)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"fast", "0", "NaN", ""})
  void nodeWithNoTypeAndAMistypedFactorStillTakesJobs(String factor) {
    SchedulableHost.Machine machine =
        host("nightgrid.io/cpu-factor: '" + factor + "'", "").machine();

    assertThat(machine.type()).isEqualTo("amd64");
    assertThat(machine.cpuFactor()).isEqualTo(1.0);
  }

  @ParameterizedTest
  @CsvSource({
    "node.kubernetes.io/disk-pressure, NoSchedule, Tainted",
    "gpu, PreferNoSchedule, ",
    "nightgrid.io/reserved, NoSchedule, ",
    "nightgrid.io/reserved, NoExecute, Tainted",
    "nightgrid.io/agent, NoSchedule, NoAgent"
  })
  void nodeIsUnfitWhereTheSchedulerWouldRefuseThePod(String key, String effect, String unfit) {
    assertThat(host("", "{key: %s, effect: %s}".formatted(key, effect)).unfitReason())
        .isEqualTo(unfit);
  }

  private static SchedulableHost host(String labels, String taint) {
    String yaml =
        """
        metadata:
          name: hpc-1
          labels: {nightgrid.io/role: dedicated, kubernetes.io/os: linux, kubernetes.io/arch: amd64, %s}
        spec: {taints: [%s]}
        status: {allocatable: {cpu: 63900m}, conditions: [{type: Ready, status: 'True'}]}
        """;
    return NodeMapper.host(Samples.read(yaml.formatted(labels, taint), Node.class)).orElseThrow();
  }
}
