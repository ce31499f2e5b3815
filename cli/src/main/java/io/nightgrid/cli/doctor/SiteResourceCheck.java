package io.nightgrid.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.scheduler.model.site.RunAsGrant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the gaps in a site's own resources for which a night would pass unused. */
final class SiteResourceCheck {
  private SiteResourceCheck() {}

  static List<DoctorFinding> pools(InspectedCluster cluster) {
    if (!cluster.installed()) {
      return List.of();
    }
    List<JsonNode> pools = cluster.list(InspectedCluster.NIGHTGRID + "desktoppools");
    if (pools.isEmpty()) {
      return List.of(
          DoctorFinding.warning(
              "There is none, so no desktop is lent.", "Apply a TimeWindow and a DesktopPool."));
    }
    Map<String, JsonNode> windows =
        cluster.list(InspectedCluster.NIGHTGRID + "timewindows").stream()
            .collect(Collectors.toMap(InspectedCluster::name, window -> window));
    return pools.stream().flatMap(pool -> windowProblem(pool, windows).stream()).toList();
  }

  private static Optional<DoctorFinding> windowProblem(
      JsonNode pool, Map<String, JsonNode> windows) {
    String name = pool.at("/spec/timeWindowName").asText();
    String start =
        "DesktopPool %s names the TimeWindow %s, ".formatted(InspectedCluster.name(pool), name);
    JsonNode window = windows.get(name);
    if (window == null) {
      return Optional.of(
          DoctorFinding.problem(
              start + "which doesn't exist.", "Apply it, or correct spec.timeWindowName."));
    }
    for (JsonNode condition : window.at("/status/conditions")) {
      if (condition.path("type").asText().equals("Ready")
          && condition.path("status").asText().equals("False")) {
        return Optional.of(
            DoctorFinding.problem(
                start + "which can't be used.", condition.path("message").asText()));
      }
    }
    return window.at("/spec/open").isEmpty() && window.at("/spec/holidays").isEmpty()
        ? Optional.of(
            DoctorFinding.warning(start + "which has no hours.", "Add some to its spec.open."))
        : Optional.empty();
  }

  static List<DoctorFinding> grants(InspectedCluster cluster) {
    if (!cluster.installed()) {
      return List.of();
    }
    // As a table, 10,000 jobs are little to fetch.
    Set<String> withJobs =
        cluster
            .kubectl()
            .run("", "get", "dynajobs", "--all-namespaces", "--no-headers")
            .lines()
            .map(row -> row.replaceFirst(" .*", ""))
            .collect(Collectors.toSet());
    var findings = new ArrayList<DoctorFinding>();
    boolean any = false;
    for (JsonNode namespace : cluster.list("/api/v1/namespaces")) {
      String name = InspectedCluster.name(namespace);
      Map<String, String> annotations =
          InspectedCluster.texts(namespace.at("/metadata/annotations"));
      RunAsGrant grant = RunAsGrant.of(annotations);
      boolean meant =
          withJobs.contains(name)
              || annotations.containsKey(RunAsGrant.USERS)
              || annotations.containsKey(RunAsGrant.GROUPS);
      any |= meant;
      if (meant
          && (grant.users().equals(RunAsGrant.NONE.users())
              || grant.groups().equals(RunAsGrant.NONE.groups()))) {
        findings.add(ungranted(name, grant));
      }
    }
    return any
        ? findings
        : List.of(
            DoctorFinding.warning(
                    "No namespace has one, so no job can run.", "Grant ids to a team's:")
                .withCommand(annotate("NAME")));
  }

  private static DoctorFinding ungranted(String namespace, RunAsGrant grant) {
    String cause =
        grant.problem() == null
            ? "lacks a grant of users or of groups, so its jobs wait."
            : "has a grant that can't be read, so its jobs wait: %s.".formatted(grant.problem());
    return DoctorFinding.problem(
            "Namespace %s %s".formatted(namespace, cause), "Grant it the ids of its team:")
        .withCommand(annotate(namespace));
  }

  private static String annotate(String namespace) {
    return "annotate namespace %s --overwrite %s=FIRST-LAST %s=ID"
        .formatted(namespace, RunAsGrant.USERS, RunAsGrant.GROUPS);
  }
}
