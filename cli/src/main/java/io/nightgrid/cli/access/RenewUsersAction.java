package io.nightgrid.cli.access;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.users.TeamMember;
import io.nightgrid.common.Comparables;
import io.nightgrid.kubectl.Kubectl;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows changes of people's groups, and renews their certificates. It binds no role. */
record RenewUsersAction(Kubectl kubectl, TerminalWriter out, TerminalWriter err) {
  /** The old certificate is in a file that its holder can write, so its lifetime has limits. */
  private static final Duration MIN_LIFETIME = Duration.ofDays(1);

  private static final Duration MAX_LIFETIME = Duration.ofDays(365);

  /** If one person's home folder can't be used, the others are still renewed. */
  ExitCode run(@Nullable String namespace, Instant now) {
    ExitCode result = ExitCode.OK;
    for (TeamMember member : new TeamNamespaces(kubectl).members()) {
      try {
        if (namespace == null || namespace.equals(member.namespace())) {
          renew(member, now);
        }
      } catch (CommandException e) {
        err.error(String.valueOf(e.getMessage()));
        result = e.exitCode();
      }
    }
    return result;
  }

  private void renew(TeamMember member, Instant now) {
    UnixAccount account =
        UnixAccount.lookUp(member.account())
            .filter(found -> found.uid() == member.uid())
            .orElse(null);
    if (account == null) {
      err.warning(
          "This machine doesn't know %s as user %d, so they are not renewed. If they have left: %s"
              .formatted(
                  member.account(),
                  member.uid(),
                  kubectl.suggest("nightgrid remove-user " + member.uid())));
      return;
    }
    if (!Set.copyOf(account.groups()).equals(Set.copyOf(member.groups()))) {
      new TeamNamespaces(kubectl)
          .add(
              account.asMemberOf(member.namespace(), member.kubernetesUser()),
              account.ordinaryGroups());
      out.line(
          "Updated the groups of %s in namespace %s."
              .formatted(account.name(), member.namespace()));
    }
    if (ClientCertificateIssuer.isIssuedName(member.kubernetesUser())) {
      renewCertificate(account, member.kubernetesUser(), now);
    }
  }

  private void renewCertificate(UnixAccount account, String kubernetesUser, Instant now) {
    if (!account.isHomeWithinReach()) {
      throw CommandException.refused(
          "Only root can renew the certificate of %s. Use sudo.".formatted(account.name()));
    }
    var home = new HomeKubeconfigFile(account);
    KubeconfigDocument kubeconfig = home.read();
    ClientCertificate old = kubeconfig.certificateOf(kubernetesUser).orElse(null);
    if (old != null && old.isDueAt(now)) {
      Duration lifetime =
          Comparables.min(MAX_LIFETIME, Comparables.max(MIN_LIFETIME, old.lifetime()));
      kubeconfig.replaceCertificate(
          kubernetesUser, new ClientCertificateIssuer(kubectl).issue(kubernetesUser, lifetime));
      home.write(kubeconfig);
      out.line("Renewed the certificate in %s.".formatted(home.path()));
    }
  }
}
