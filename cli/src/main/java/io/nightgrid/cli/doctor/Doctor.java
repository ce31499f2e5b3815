package io.nightgrid.cli.doctor;

import io.nightgrid.cli.doctor.Diagnosis.Result;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Kubectl;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs every check. One that can't be made says so, and stops no other. */
final class Doctor {
  private Doctor() {}

  static Diagnosis examine(Kubectl kubectl, int desktops, @Nullable String podNetwork) {
    var ranges = new PodRanges(desktops, podNetwork);
    Cluster cluster = Cluster.read(kubectl);
    return new Diagnosis(
            List.of(
                check("DaemonSets", () -> DaemonSets.check(cluster)),
                check("pod ranges", () -> ranges.check(cluster)),
                check("cloud controller", () -> ControlPlane.cloudController(cluster)),
                check("NodeRestriction", () -> ControlPlane.nodeRestriction(kubectl)),
                check("operator", () -> ControlPlane.operator(cluster)),
                check("clocks", () -> Skew.clocks(cluster)),
                check("versions", () -> Skew.versions(cluster)),
                check("pools", () -> Night.pools(cluster)),
                check("grants", () -> Night.grants(cluster))))
        .suggestingTo(kubectl);
  }

  private static Result check(String name, Supplier<List<Finding>> check) {
    try {
      return new Result(name, check.get());
    } catch (CommandException e) {
      return new Result(
          name,
          List.of(
              Finding.unknown(
                  String.valueOf(e.getMessage()),
                  "Run doctor again, as a cluster administrator.")));
    }
  }
}
