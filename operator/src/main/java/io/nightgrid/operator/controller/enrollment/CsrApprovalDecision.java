package io.nightgrid.operator.controller.enrollment;

import io.nightgrid.operator.controller.enrollment.CsrApprovalContext.Holder;
import io.nightgrid.operator.controller.enrollment.NodeCertificateRequest.Claim;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;

/**
 * The decision on a CertificateSigningRequest: a pure function of the request and its context.
 *
 * <p>A name is granted only by a rule that an administrator fixed at enrollment, so the name of a
 * server is safe before it has registered. Requests of other nodes are never approved or denied.
 */
record CsrApprovalDecision(Action action, String message) {
  private static final CsrApprovalDecision NOT_OURS = new CsrApprovalDecision(Action.IGNORE, "");

  enum Action {
    APPROVE,
    /** Approve, once the name's Node has been created. */
    RESERVE_AND_APPROVE,
    DENY,
    WAIT,
    IGNORE
  }

  static CsrApprovalDecision decide(NodeCertificateRequest request, CsrApprovalContext context) {
    List<EnrollmentScope> rules =
        context.enrollments().stream()
            .filter(rule -> rule.covers(request.node()))
            .filter(rule -> !request.joining() || rule.user().equals(request.user()))
            .toList();
    if (!request.joining()
        && (context.holder() == Holder.OTHER_NODE
            || (context.holder() == Holder.NOBODY && rules.isEmpty()))) {
      return NOT_OURS;
    }
    // A kubelet asks for its serving certificate before it registers, and is never denied.
    if (!request.joining() && context.holder() == Holder.NOBODY) {
      return waiting("Node %s has not registered yet.".formatted(request.node()));
    }
    Claim claim = request.claim();
    if (claim == null || !isWellFormed(request, claim)) {
      return deny(
          "This is not what an agent asks for: its own name, one use, at most %d days, and one IP address to serve on or none."
              .formatted(EnrollmentScope.CERTIFICATE_LIFETIME.toDays()));
    }
    return request.joining() ? join(claim, rules, context) : renew(claim, rules, context);
  }

  private static boolean isWellFormed(NodeCertificateRequest request, Claim claim) {
    String use = request.serving() ? "server auth" : "client auth";
    return claim.node().equals(request.node())
        && !(request.joining() && request.serving())
        && claim.addresses().size() == (request.serving() ? 1 : 0)
        && request.usages().equals(Set.of("digital signature", use))
        && request.lifetime() != null
        && request.lifetime().compareTo(EnrollmentScope.CERTIFICATE_LIFETIME) <= 0;
  }

  private static CsrApprovalDecision join(
      Claim claim, List<EnrollmentScope> rules, CsrApprovalContext context) {
    String node = claim.node();
    if (rules.isEmpty()) {
      return deny(
          "The join file is not for the name %s, or was revoked. Set nodeName in the agent's config, or enrol that name."
              .formatted(node));
    }
    return switch (context.holder()) {
      case OTHER_NODE ->
          deny(
              "The name %s belongs to a node that is no desktop. Give this host another name."
                  .formatted(node));
      // A request that waited would get the name the moment that an administrator freed it.
      case DESKTOP ->
          claim.key().equals(context.joinKey())
              ? approve(rules.get(0))
              : deny(
                  "The name %1$s is taken. If this is that desktop, reimaged, an administrator frees the name with: kubectl delete node %1$s"
                      .formatted(node));
      case NOBODY ->
          new CsrApprovalDecision(Action.RESERVE_AND_APPROVE, approve(rules.get(0)).message());
    };
  }

  private static CsrApprovalDecision renew(
      Claim claim, List<EnrollmentScope> rules, CsrApprovalContext context) {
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
    if (context.foreignAddresses().contains(address)) {
      return deny(
          "The address %s belongs to a node that is no desktop. Check the agent's address."
              .formatted(text));
    }
    if (!context.addresses().contains(address)) {
      return waiting("Node %s doesn't report the address %s.".formatted(claim.node(), text));
    }
    for (EnrollmentScope rule : rules) {
      if (rule.covers(address)) {
        return approve(rule);
      }
    }
    return waiting(
        "The address %s is in no network enrolled for %s. Enrol the name with that network."
            .formatted(text, claim.node()));
  }

  private static CsrApprovalDecision approve(EnrollmentScope rule) {
    return new CsrApprovalDecision(Action.APPROVE, "A desktop of enrolment " + rule.id() + ".");
  }

  private static CsrApprovalDecision deny(String message) {
    return new CsrApprovalDecision(Action.DENY, message);
  }

  private static CsrApprovalDecision waiting(String message) {
    return new CsrApprovalDecision(Action.WAIT, message);
  }
}
