package io.nightgrid.cli.revoke;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.terminal.TextTable;
import io.nightgrid.common.NameLists;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Shuts a desktop out, and lets it in again. A run that breaks off can be repeated. */
record DesktopRevoker(Kubectl kubectl, TerminalWriter out) {
  private static final Pattern NODE_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");
  private static final Duration POLICY_TIMEOUT = Duration.ofMinutes(1);
  private static final Duration RECENT_JOIN_PERIOD = Duration.ofDays(30);

  /** The policy comes first, since the desktop would otherwise register again at once. */
  void revoke(String given, boolean force, Instant now) {
    String name = nodeName(given);
    RevocationPolicy policy = RevocationPolicy.read(kubectl);
    var node = ObjectMetadata.of(kubectl.json("", "get", "node", name, "--ignore-not-found"));
    Optional<RevokedNode> earlier = policy.find(name);
    List<EnrollmentScope> enrollments = enrollmentsCovering(name);
    if (node.name().isEmpty() && earlier.isEmpty() && !force) {
      throw CommandException.refused(
          "There is no Node %s. Check the name, or add --force if its Node was deleted."
              .formatted(name));
    }
    if (!node.name().isEmpty() && enrollments.isEmpty() && !hasAgent(node)) {
      throw CommandException.refused(
          "Node %s has no Nightgrid agent, and is left alone. Check the name.".formatted(name));
    }
    policy.add(earlier.orElseGet(() -> RevokedNode.of(name, node, now)));
    awaitRefusal(policy, name);
    JsonNode pods = deleteNodeAndPods(name);
    out.line("Revoked %s. It can't register, renew its certificate or get a job.".formatted(name));
    enrollments.forEach(this::endJoinFile);
    ApiJson.items(pods).forEach(this::printDeleted);
    printRecentJoins(enrollments, now);
    out.line("If this was a mistake: " + kubectl.suggest("nightgrid revoke " + name + " --undo"));
  }

  /** The Node comes first, so that its name is never free and its hold never lapses. */
  void undo(String given) {
    String name = nodeName(given);
    RevocationPolicy policy = RevocationPolicy.read(kubectl);
    RevokedNode node =
        policy
            .find(name)
            .orElseThrow(
                () ->
                    CommandException.refused(
                        "%s is not revoked. See which are: %s"
                            .formatted(name, kubectl.suggest("nightgrid revoke --list"))));
    if (!node.labels().isEmpty()) {
      restore(node);
    }
    policy.remove(name);
    out.line("%s may take part again. Its agent comes back by itself.".formatted(name));
    out.line("Its join file stays ended, so give it the new one.");
  }

  void list() {
    var table = new TextTable("DESKTOP", "REVOKED");
    RevocationPolicy.read(kubectl).nodes().forEach(node -> table.row(node.name(), node.since()));
    table.print(out);
  }

  private static String nodeName(String given) {
    String name = given.strip().toLowerCase(Locale.ROOT);
    if (!NODE_NAME.matcher(name).matches()) {
      throw CommandException.usage(
          "\"%s\" is no Node's name. Give one desktop's name, such as ws-0421.".formatted(given));
    }
    return name;
  }

  private static boolean hasAgent(ObjectMetadata node) {
    return node.label(NodeMetadataKeys.ROLE).equals(NodeMetadataKeys.DESKTOP)
        || node.annotations().containsKey(NodeMetadataKeys.HOST_REPORT);
  }

  private static void awaitRefusal(RevocationPolicy policy, String name) {
    long deadline = System.nanoTime() + POLICY_TIMEOUT.toNanos();
    while (!policy.refuses(name)) {
      if (System.nanoTime() - deadline > 0) {
        throw CommandException.unavailable(
            "The API server still accepts %s. Check that its admission plugin ValidatingAdmissionPolicy is on, and run this again."
                .formatted(name));
      }
      LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
    }
  }

  private void restore(RevokedNode node) {
    try {
      kubectl.run(node.manifest().toString(), "create", "--filename=-");
    } catch (KubectlException e) {
      if (!e.hasReason("AlreadyExists")) {
        throw e;
      }
    }
  }

  /** The desktop may hold any of these files, an older one as well as the newest. */
  private List<EnrollmentScope> enrollmentsCovering(String name) {
    String selector = "--selector=" + EnrollmentScope.LABEL;
    return ApiJson.items(kubectl.json("", "get", "configmaps", "--all-namespaces", selector))
        .flatMap(DesktopRevoker::enrollment)
        .filter(scope -> scope.id().matches("[a-z0-9]{6}") && scope.covers(name))
        .toList();
  }

  private static Stream<EnrollmentScope> enrollment(JsonNode configMap) {
    try {
      return Stream.of(
          EnrollmentScope.parse(configMap.path("data").path(EnrollmentScope.ENTRY).asText()));
    } catch (WireFormatException grantsNothing) {
      return Stream.empty();
    }
  }

  /** Only the token goes. The enrollment stays, so the other desktops renew their certificates. */
  private void endJoinFile(EnrollmentScope scope) {
    String selector = "--selector=%s=%s".formatted(EnrollmentScope.LABEL, scope.id());
    String deleted =
        kubectl.run("", "delete", "secrets", "--namespace=kube-system", selector, "--output=name");
    if (deleted.contains("secret/")) {
      String enroll =
          "nightgrid enroll new-join.json --names '%s' --network %s"
              .formatted(String.join(",", scope.names()), String.join(",", scope.networks()));
      out.message(
          "The join file %s admits no more desktops. Those that have joined go on. Make a new one, and copy it to them:\n%s"
              .formatted(scope.id(), kubectl.suggest(enroll)));
    }
  }

  /**
   * Returns the jobs' pods that were there. They are listed first, since the operator deletes them
   * too once the Node has gone. While one is bound to the desktop, the desktop may read its
   * Secrets.
   */
  private JsonNode deleteNodeAndPods(String name) {
    String bound = "--field-selector=spec.nodeName=" + name;
    String ours = "--selector=" + PodContract.JOB_UID;
    JsonNode pods = kubectl.json("", "get", "pods", "--all-namespaces", bound, ours);
    kubectl.run("", "delete", "node", name, "--ignore-not-found", "--wait=false");
    kubectl.run(
        "",
        "delete",
        "pods",
        "--all-namespaces",
        bound,
        ours,
        "--force",
        "--ignore-not-found",
        "--wait=false");
    return pods;
  }

  private void printDeleted(JsonNode pod) {
    ObjectMetadata metadata = ObjectMetadata.of(pod);
    out.line(
        "Deleted pod %s/%s. Its job resumes elsewhere from its last checkpoint."
            .formatted(metadata.namespace(), metadata.name()));
    pod.findValues("secretKeyRef").stream()
        .map(reference -> reference.path("name").asText())
        .filter(secret -> !secret.startsWith("nightgrid-gang-"))
        .distinct()
        .forEach(
            secret -> out.line("  It had the Secret %s. Replace its values.".formatted(secret)));
  }

  /** Whoever has the desktop may have used its join file already. */
  private void printRecentJoins(List<EnrollmentScope> enrollments, Instant now) {
    JsonNode nodes = kubectl.json("", "get", "nodes", "--selector=" + NodeMetadataKeys.ROLE);
    String since = now.minus(RECENT_JOIN_PERIOD).toString();
    List<String> names =
        ObjectMetadata.ofItems(nodes).stream()
            .filter(node -> node.creationTimestamp().compareTo(since) > 0)
            .sorted(Comparator.comparing(ObjectMetadata::creationTimestamp).reversed())
            .map(ObjectMetadata::name)
            .filter(node -> enrollments.stream().anyMatch(scope -> scope.covers(node)))
            .toList();
    if (!names.isEmpty()) {
      out.line(
          "Joined in the last %d days, newest first: %s. Revoke any that you don't know."
              .formatted(RECENT_JOIN_PERIOD.toDays(), NameLists.abridge(names, 20)));
    }
  }
}
