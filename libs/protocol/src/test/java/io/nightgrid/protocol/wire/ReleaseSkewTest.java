package io.nightgrid.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.enrollment.JoinFile;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.report.HostReport;
import io.nightgrid.protocol.signing.KeyRotationChain;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Agents may be one release behind the operator. The texts here are what release 0.1 sends. */
class ReleaseSkewTest {
  private static final String REPORT =
      """
      {"version":1,"startId":"s","machineType":"m","cpuFactor":1.5,"swapBytes":0,"os":"debian-12",\
      "software":["lsdyna"]}""";

  @Test
  void operatorWritesNoVersionThatThePreviousAgentRefuses() {
    assertThat(
            List.of(
                RunOrder.VERSION,
                DesktopPolicy.VERSION,
                KeyRotationChain.VERSION,
                JoinFile.VERSION))
        .as("Agents must read a version for one release before the operator writes it")
        .containsOnly(1);
  }

  @Test
  void previousAgentsReportIsUnderstood() throws WireFormatException {
    HostReport report = HostReport.parse(REPORT);

    assertThat(report.orderRevision()).isZero();
    assertThat(report.cpuFactor()).isEqualTo(1.5);
    assertThat(report.software()).containsExactly("lsdyna");
  }

  @Test
  void fieldOfALaterReleaseIsSkippedAndALaterVersionIsRefusedWithTheRemedy()
      throws WireFormatException {
    assertThat(HostReport.parse(REPORT.replace("\"os\"", "\"gpus\":[{\"cores\":9}],\"os\"")))
        .isEqualTo(HostReport.parse(REPORT));
    assertThatThrownBy(() -> HostReport.parse(REPORT.replace("\"version\":1", "\"version\":99")))
        .hasMessageContaining("Upgrade Nightgrid here");
  }
}
