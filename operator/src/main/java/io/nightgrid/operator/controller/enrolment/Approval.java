package io.nightgrid.operator.controller.enrolment;

import io.nightgrid.operator.controller.enrolment.Registry.Holder;
import io.nightgrid.operator.controller.enrolment.Request.Claim;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;

/**
 * The decision on a request for a certificate: a pure function of the request and the registry.
 *
 * <p>A name is granted only by a rule that an administrator fixed at enrolment, so the name of a
 * server is safe before it has registered. Requests of other nodes are never approved or denied.
 */
record Approval(Verdict verdict, String message) {
  private static final Approval NOT_OURS = new Approval(Verdict.IGNORE, "");

  /** What to do with the request. */
  enum Verdict {
    APPROVE,
    DENY,
    WAIT,
    IGNORE
  }

  static Approval decide(Request request, Registry registry) {
    List<EnrollmentScope> rules =
        registry.enrolments().stream()
            .filter(rule -> rule.covers(request.node()))
            .filter(rule -> !request.joining() || rule.user().equals(request.user()))
            .toList();
    if (!request.joining()
        && (registry.holder() == Holder.OTHER_NODE
            || (registry.holder() == Holder.NOBODY && rules.isEmpty()))) {
      return NOT_OURS;
    }
    // A kubelet asks for its serving certificate before it has registered, and may be denied
    // nothing.
    if (!request.joining() && registry.holder() == Holder.NOBODY) {
      return waiting("Node %s has not registered yet.".formatted(request.node()));
    }
    Claim claim = request.claim();
    if (claim == null || !isPlain(request, claim)) {
      return deny(
          "This is not what an agent asks for: its own name, one use, at most %d days, and one IP address to serve on or none."
              .formatted(EnrollmentScope.CERTIFICATE_LIFETIME.toDays()));
    }
    return request.joining() ? join(claim.node(), rules, registry) : renew(claim, rules, registry);
  }

  private static boolean isPlain(Request request, Claim claim) {
    String use = request.serving() ? "server auth" : "client auth";
    return claim.node().equals(request.node())
        && !(request.joining() && request.serving())
        && claim.addresses().size() == (request.serving() ? 1 : 0)
        && request.usages().equals(Set.of("digital signature", use))
        && request.life() != null
        && request.life().compareTo(EnrollmentScope.CERTIFICATE_LIFETIME) <= 0;
  }

  private static Approval join(String node, List<EnrollmentScope> rules, Registry registry) {
    if (rules.isEmpty()) {
      return deny(
          "The join file is not for the name %s, or was revoked. Set nodeName in the agent's config, or enrol that name."
              .formatted(node));
    }
    return switch (registry.holder()) {
      case OTHER_NODE ->
          deny(
              "The name %s belongs to a node that is no desktop. Give this host another name."
                  .formatted(node));
      case LIVE_DESKTOP ->
          waiting(
              "Desktop %s is still sending heartbeats. If this is another host, give it another name."
                  .formatted(node));
      case NOBODY, SILENT_DESKTOP -> approve(rules.get(0));
    };
  }

  private static Approval renew(Claim claim, List<EnrollmentScope> rules, Registry registry) {
    if (rules.isEmpty()) {
      return waiting(
          "No enrolment covers the name %s. To keep the desktop, enrol that name again."
              .formatted(claim.node()));
    }
    if (claim.addresses().isEmpty()) {
      return approve(rules.get(0));
    }
    InetAddress address = claim.addresses().get(0);
    String text = address.getHostAddress();
    if (registry.foreignAddresses().contains(address)) {
      return deny(
          "The address %s belongs to a node that is no desktop. Check the agent's address."
              .formatted(text));
    }
    if (!registry.addresses().contains(address)) {
      return waiting("Node %s doesn't report the address %s.".formatted(claim.node(), text));
    }
    return rules.stream()
        .filter(rule -> rule.covers(address))
        .findFirst()
        .map(Approval::approve)
        .orElseGet(
            () ->
                waiting(
                    "The address %s is in no network enrolled for %s. Enrol the name with that network."
                        .formatted(text, claim.node())));
  }

  private static Approval approve(EnrollmentScope rule) {
    return new Approval(Verdict.APPROVE, "A desktop of enrolment " + rule.id() + ".");
  }

  private static Approval deny(String message) {
    return new Approval(Verdict.DENY, message);
  }

  private static Approval waiting(String message) {
    return new Approval(Verdict.WAIT, message);
  }
}
