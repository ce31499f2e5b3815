package io.nightgrid.cli.doctor;

import io.nightgrid.cli.doctor.DoctorReport.Result;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs every check. A check that can't be made says so, and the others still run. */
final class ClusterDoctor {
  private ClusterDoctor() {}

  static DoctorReport examine(Kubectl kubectl, int desktops, @Nullable String podNetwork) {
    var ranges = new PodCidrCheck(desktops, podNetwork);
    InspectedCluster cluster = InspectedCluster.read(kubectl);
    return new DoctorReport(
            List.of(
                check("DaemonSets", () -> DaemonSetCheck.check(cluster)),
                check("pod ranges", () -> ranges.check(cluster)),
                check("cloud controller", () -> ControlPlaneCheck.cloudController(cluster)),
                check("NodeRestriction", () -> ControlPlaneCheck.nodeRestriction(kubectl)),
                check("operator", () -> ControlPlaneCheck.operator(cluster)),
                check("clocks", () -> HostSkewCheck.clocks(cluster)),
                check("versions", () -> HostSkewCheck.versions(cluster)),
                check("pools", () -> SiteResourceCheck.pools(cluster)),
                check("grants", () -> SiteResourceCheck.grants(cluster))))
        .withFullCommands(kubectl);
  }

  private static Result check(String name, Supplier<List<DoctorFinding>> check) {
    try {
      return new Result(name, check.get());
    } catch (KubectlException e) {
      return new Result(
          name,
          List.of(
              DoctorFinding.unknown(
                  String.valueOf(e.getMessage()),
                  "Run doctor again, as a cluster administrator.")));
    }
  }
}
