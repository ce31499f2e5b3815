package io.nightgrid.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.core.model.Grant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the gaps in a site's own resources for which a night would pass unused. */
final class Night {
  private Night() {}

  static List<Finding> pools(Cluster cluster) {
    if (!cluster.installed()) {
      return List.of();
    }
    List<JsonNode> pools = cluster.list(Cluster.NIGHTGRID + "desktoppools");
    if (pools.isEmpty()) {
      return List.of(
          Finding.warning(
              "There is none, so no desktop is lent.", "Apply a TimeWindow and a DesktopPool."));
    }
    Map<String, JsonNode> windows =
        cluster.list(Cluster.NIGHTGRID + "timewindows").stream()
            .collect(Collectors.toMap(Cluster::name, window -> window));
    return pools.stream().flatMap(pool -> windowless(pool, windows).stream()).toList();
  }

  private static Optional<Finding> windowless(JsonNode pool, Map<String, JsonNode> windows) {
    String name = pool.at("/spec/timeWindowName").asText();
    String start = "DesktopPool %s names the TimeWindow %s, ".formatted(Cluster.name(pool), name);
    JsonNode window = windows.get(name);
    if (window == null) {
      return Optional.of(
          Finding.problem(
              start + "which doesn't exist.", "Apply it, or correct spec.timeWindowName."));
    }
    for (JsonNode condition : window.at("/status/conditions")) {
      if (condition.path("type").asText().equals("Ready")
          && condition.path("status").asText().equals("False")) {
        return Optional.of(
            Finding.problem(start + "which can't be used.", condition.path("message").asText()));
      }
    }
    return window.at("/spec/open").isEmpty() && window.at("/spec/holidays").isEmpty()
        ? Optional.of(Finding.warning(start + "which has no hours.", "Add some to its spec.open."))
        : Optional.empty();
  }

  static List<Finding> grants(Cluster cluster) {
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
    var findings = new ArrayList<Finding>();
    boolean any = false;
    for (JsonNode namespace : cluster.list("/api/v1/namespaces")) {
      String name = Cluster.name(namespace);
      Map<String, String> annotations = Cluster.texts(namespace.at("/metadata/annotations"));
      Grant grant = Grant.of(annotations);
      boolean meant =
          withJobs.contains(name)
              || annotations.containsKey(Grant.USERS)
              || annotations.containsKey(Grant.GROUPS);
      any |= meant;
      if (meant
          && (grant.users().equals(Grant.NONE.users())
              || grant.groups().equals(Grant.NONE.groups()))) {
        findings.add(ungranted(name, grant));
      }
    }
    return any
        ? findings
        : List.of(
            Finding.warning("No namespace has one, so no job can run.", "Grant ids to a team's:")
                .by(annotate("NAME")));
  }

  private static Finding ungranted(String namespace, Grant grant) {
    String cause =
        grant.problem() == null
            ? "lacks a grant of users or of groups, so its jobs wait."
            : "has a grant that can't be read, so its jobs wait: %s.".formatted(grant.problem());
    return Finding.problem(
            "Namespace %s %s".formatted(namespace, cause), "Grant it the ids of its team:")
        .by(annotate(namespace));
  }

  private static String annotate(String namespace) {
    return "annotate namespace %s --overwrite %s=FIRST-LAST %s=ID"
        .formatted(namespace, Grant.USERS, Grant.GROUPS);
  }
}
