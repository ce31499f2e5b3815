package io.nightgrid.cli.doctor;

import io.nightgrid.api.v1alpha1.SolverSpec;
import io.nightgrid.common.NameLists;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.NodeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds a site with no single default Solver, and the hosts on which a Solver isn't installed. */
final class SolverCheck {

  private SolverCheck() {}

  static List<DoctorFinding> check(InspectedCluster cluster) {
    if (!cluster.installed()) {
      return List.of();
    }
    var solvers = new TreeMap<String, SolverSpec>();
    ApiKind.SOLVER.list(cluster.kubectl()).forEach(each -> solvers.put(each.name(), each.spec()));
    var findings = new ArrayList<>(checkDefault(solvers));
    solvers.forEach(
        (name, spec) ->
            spec.hostPaths().forEach(path -> findings.addAll(checkPath(name, path, cluster))));
    return findings;
  }

  private static List<DoctorFinding> checkDefault(Map<String, SolverSpec> solvers) {
    if (solvers.isEmpty()) {
      return List.of(
          DoctorFinding.warning(
              "There is none, so no job can run.",
              "Apply a Solver with spec.default set to true."));
    }
    List<String> defaults =
        solvers.entrySet().stream()
            .filter(solver -> solver.getValue().preselected())
            .map(Map.Entry::getKey)
            .toList();
    String harm = ", so a job that names no Solver is refused.";
    String patch = "patch solver %s --type=merge -p '{\"spec\":{\"default\":%s}}'";
    if (defaults.isEmpty()) {
      String name = solvers.size() == 1 ? solvers.keySet().iterator().next() : "NAME";
      return List.of(
          DoctorFinding.warning("None is the default" + harm, "Mark the one that most jobs use:")
              .withCommand(patch.formatted(name, true)));
    }
    return defaults.size() == 1
        ? List.of()
        : List.of(
            DoctorFinding.warning(
                    String.join(" and ", defaults) + " are each the default" + harm,
                    "Unmark all but one:")
                .withCommand(patch.formatted("NAME", false)));
  }

  private static List<DoctorFinding> checkPath(
      String solver, String path, InspectedCluster cluster) {
    List<String> lacking =
        cluster.agents().stream()
            .filter(
                host ->
                    host.inventory()
                        .filter(found -> found.missingPrograms().contains(path))
                        .isPresent())
            .map(NodeView::name)
            .toList();
    if (lacking.isEmpty()) {
      return List.of();
    }
    return List.of(
        DoctorFinding.warning(
            "Solver %s needs %s, which %d of %d hosts lack: %s."
                .formatted(
                    solver,
                    path,
                    lacking.size(),
                    cluster.agents().size(),
                    NameLists.abridge(lacking)),
            "Install or mount it there, or correct the Solver's path. Agents look again each minute."));
  }
}
