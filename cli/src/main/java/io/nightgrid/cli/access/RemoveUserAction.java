package io.nightgrid.cli.access;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.users.TeamMember;
import io.nightgrid.kubectl.Kubectl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends people's access. Their entry goes last, so a run that was cut short can be repeated.
 *
 * @param namespace null for every team
 */
record RemoveUserAction(Kubectl kubectl, @Nullable String namespace, TerminalWriter out) {
  /** If one name is unknown, the others are still removed. */
  ExitCode run(List<String> accounts, TerminalWriter err) {
    var teams = new TeamNamespaces(kubectl);
    ExitCode result = ExitCode.OK;
    for (String account : accounts) {
      List<TeamMember> entries =
          teams.members().stream().filter(member -> member.isCalled(account)).toList();
      List<TeamMember> leaving =
          entries.stream()
              .filter(member -> namespace == null || member.namespace().equals(namespace))
              .toList();
      if (leaving.isEmpty()) {
        err.error(
            "%s is in no team%s. The annotations user.nightgrid.io show who is: %s"
                .formatted(
                    account,
                    namespace == null ? "" : " called " + namespace,
                    kubectl.suggest("describe namespaces")));
        result = ExitCode.REFUSED;
      }
      boolean leavesAll = leaving.size() == entries.size();
      for (TeamMember member : leaving) {
        new MemberRoleBindings(kubectl)
            .unbind(member, where -> leavesAll || where.equals(member.namespace()));
        teams.remove(member);
      }
      leaving.forEach(this::report);
    }
    return result;
  }

  private void report(TeamMember member) {
    out.line(
        "%s has no access to namespace %s any more."
            .formatted(member.account(), member.namespace()));
    long unfinished =
        JobQuery.allIn(kubectl, member.namespace()).list().stream()
            .filter(job -> job.spec().runAs().user() == member.uid() && !job.hasEnded())
            .count();
    if (unfinished > 0) {
      String cancel =
          "nightgrid cancel --user %d -n %s".formatted(member.uid(), member.namespace());
      out.line(
          "Jobs of theirs that have not ended: %d. Those that run finish their attempt. To end them now: %s"
              .formatted(unfinished, kubectl.suggest(cancel)));
    }
  }
}
