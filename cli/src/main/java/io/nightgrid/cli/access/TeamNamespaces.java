package io.nightgrid.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.users.TeamMember;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.scheduler.model.site.RunAsGrant;
import io.nightgrid.scheduler.model.site.UnixIdRanges;
import java.util.List;
import java.util.function.BiConsumer;

/** Reads and writes the members and the grants of namespaces. */
record TeamNamespaces(Kubectl kubectl) {
  private static final int MAX_CONFLICTS = 10;

  List<ObjectMetadata> all() {
    return ObjectMetadata.ofItems(kubectl.getRaw("/api/v1/namespaces"));
  }

  List<TeamMember> members() {
    return all().stream().flatMap(namespace -> TeamMember.allOf(namespace).stream()).toList();
  }

  /** Writes the member's entry, and grants their uid and those groups. Returns the new grant. */
  RunAsGrant add(TeamMember member, List<Long> groups) {
    return change(
        member.namespace(),
        (grant, annotations) -> {
          annotations.put(member.annotationKey(), member.annotationValue());
          extend(annotations, RunAsGrant.USERS, grant.users(), List.of(member.uid()));
          extend(annotations, RunAsGrant.GROUPS, grant.groups(), groups);
        });
  }

  /** The groups stay granted, since colleagues may be in them. */
  void remove(TeamMember member) {
    change(
        member.namespace(),
        (grant, annotations) ->
            annotations
                .putNull(member.annotationKey())
                .put(RunAsGrant.USERS, grant.users().without(member.uid()).text()));
  }

  /** A grant that needs nothing more keeps its text, which may come from Git. */
  private static void extend(
      ObjectNode annotations, String key, UnixIdRanges granted, List<Long> ids) {
    if (!ids.stream().allMatch(granted::contains)) {
      annotations.put(key, granted.with(ids).text());
    }
  }

  private RunAsGrant change(String namespace, BiConsumer<RunAsGrant, ObjectNode> edit) {
    for (int conflicts = 0; ; conflicts++) {
      JsonNode found = kubectl.json("", "get", "namespace", namespace);
      RunAsGrant grant = grantOf(found);
      if (grant.problem() != null) {
        throw CommandException.refused(
            "The grant of namespace %s can't be read: %s. Correct its annotations %s and %s."
                .formatted(namespace, grant.problem(), RunAsGrant.USERS, RunAsGrant.GROUPS));
      }
      ObjectNode patch = ApiJson.object();
      ObjectNode metadata = patch.putObject("metadata");
      metadata.set("resourceVersion", found.at("/metadata/resourceVersion"));
      edit.accept(grant, metadata.putObject("annotations"));
      try {
        return grantOf(
            kubectl.json("", "patch", "namespace", namespace, "--type=merge", "--patch=" + patch));
      } catch (KubectlException e) {
        if (!e.hasReason("Conflict") || conflicts == MAX_CONFLICTS) {
          throw e;
        }
      }
    }
  }

  private static RunAsGrant grantOf(JsonNode namespace) {
    return RunAsGrant.of(ObjectMetadata.of(namespace).annotations());
  }
}
