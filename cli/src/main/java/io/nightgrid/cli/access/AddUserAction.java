package io.nightgrid.cli.access;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.credentials.ApiServerUrl;
import io.nightgrid.cli.credentials.SecretFile;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.users.NameService;
import io.nightgrid.cli.users.TeamMember;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.scheduler.model.site.RunAsGrant;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Gives people access. Their entry comes before their roles, so remove-user finds all of it. */
record AddUserAction(
    Kubectl kubectl, String namespace, AddUserOptions options, TerminalWriter out) {
  private static final int MAX_DAYS = 3650;

  void run() {
    checkOptions();
    checkSignIn();
    List<UnixAccount> accounts = options.accounts.stream().distinct().map(this::account).toList();
    List<Long> furtherGroups =
        options.grantedGroups.stream()
            .map(group -> NameService.GROUPS.idOf("--grant-group", group))
            .toList();
    List<String> roles =
        Stream.concat(Stream.of("nightgrid-engineer"), options.roles.stream()).distinct().toList();
    roles.forEach(this::checkRole);
    var teams = new TeamNamespaces(kubectl);
    List<TeamMember> known = membersOf(teams.all());
    for (UnixAccount account : accounts) {
      TeamMember member = account.asMemberOf(namespace, kubernetesUser(account, known));
      String signIn =
          ClientCertificateIssuer.isIssuedName(member.kubernetesUser())
              ? giveKubeconfig(account, member.kubernetesUser())
              : "They sign in as %s.".formatted(member.kubernetesUser());
      List<Long> groups =
          Stream.concat(account.ordinaryGroups().stream(), furtherGroups.stream()).toList();
      RunAsGrant grant = teams.add(member, groups);
      new MemberRoleBindings(kubectl).bind(member, roles);
      out.line(
          "%s can run jobs in namespace %s, as user %d."
              .formatted(account.name(), namespace, account.uid()));
      out.line(signIn);
      noteWithheldGroups(account, grant);
    }
  }

  private void checkOptions() {
    boolean isForOne =
        options.ids != null || options.output != null || options.kubernetesUser != null;
    if (isForOne && options.accounts.size() > 1) {
      throw CommandException.usage(
          "--ids, --output and --kubernetes-user are for one person. Add each in a command of their own.");
    }
    if (options.days < 1 || options.days > MAX_DAYS) {
      throw CommandException.usage("--days must be from 1 to " + MAX_DAYS + ".");
    }
  }

  private void checkSignIn() {
    String name = options.kubernetesUser;
    if (name != null && (name.isBlank() || ClientCertificateIssuer.isIssuedName(name.strip()))) {
      throw CommandException.usage(
          "--kubernetes-user takes a name from your own sign-in. Leave it out for a certificate.");
    }
    if (name != null && options.output != null) {
      throw CommandException.usage(
          "With --kubernetes-user no kubeconfig is written. Leave out --output.");
    }
    if (options.output != null && Files.exists(options.output, LinkOption.NOFOLLOW_LINKS)) {
      throw CommandException.refused(
          options.output + " exists, and may hold a key in use. Name another file.");
    }
  }

  private UnixAccount account(String name) {
    if (options.ids != null) {
      return UnixAccount.of(name, options.ids);
    }
    return UnixAccount.lookUp(name)
        .orElseThrow(
            () ->
                CommandException.refused(
                    "This machine doesn't know the account \"%s\". Check the name, or give their ids and a file for their kubeconfig, as in: --ids 4211:300 --output kubeconfig"
                        .formatted(name)));
  }

  private void checkRole(String role) {
    try {
      kubectl.run("", "get", "--output=name", "--", "clusterrole", role);
    } catch (KubectlException e) {
      throw e.hasReason("NotFound")
          ? CommandException.refused(
              "This cluster has no ClusterRole %s. Check the name, and that Nightgrid is installed."
                  .formatted(role),
              e)
          : e;
    }
  }

  private List<TeamMember> membersOf(List<ObjectMetadata> namespaces) {
    if (namespaces.stream().noneMatch(each -> each.name().equals(namespace))) {
      throw CommandException.refused(
          "There is no namespace %s. Name the team's with -n, or make it with: %s"
              .formatted(namespace, kubectl.suggest("create namespace " + namespace)));
    }
    return namespaces.stream().flatMap(each -> TeamMember.allOf(each).stream()).toList();
  }

  /** A person has one name in all their teams, so that one kubeconfig serves for them all. */
  private String kubernetesUser(UnixAccount account, List<TeamMember> known) {
    String given = options.kubernetesUser == null ? null : options.kubernetesUser.strip();
    List<TeamMember> same = known.stream().filter(each -> each.uid() == account.uid()).toList();
    for (TeamMember each : same) {
      if (!each.isCalled(account.name())
          || (given != null && !given.equals(each.kubernetesUser()))) {
        throw CommandException.refused(
            "In namespace %s, user %d is %s, who signs in as %s. End that access first, with: %s"
                .formatted(
                    each.namespace(),
                    each.uid(),
                    each.account(),
                    each.kubernetesUser(),
                    kubectl.suggest("nightgrid remove-user " + each.uid())));
      }
    }
    if (given != null) {
      return given;
    }
    return same.isEmpty()
        ? ClientCertificateIssuer.newUserName(account.name())
        : same.get(0).kubernetesUser();
  }

  /** Returns what to tell the administrator. */
  private String giveKubeconfig(UnixAccount account, String kubernetesUser) {
    Path file = options.output;
    if (file == null && !account.isHomeWithinReach()) {
      throw CommandException.refused(
          ("The kubeconfig of %s goes into their home, which takes root on a machine that knows the"
                  + " account. Use sudo, or name a file with --output and hand it to them.")
              .formatted(account.name()));
    }
    var home = new HomeKubeconfigFile(account);
    KubeconfigDocument kubeconfig = file == null ? home.read() : KubeconfigDocument.empty();
    ObjectNode cluster = cluster();
    ClientCertificate certificate =
        new ClientCertificateIssuer(kubectl).issue(kubernetesUser, Duration.ofDays(options.days));
    String context = kubeconfig.put(cluster, certificate, namespace);
    LocalDate expires = LocalDate.ofInstant(certificate.expires(), ZoneOffset.UTC);
    if (file != null) {
      SecretFile.create(file, kubeconfig.text());
      return "Wrote %s, which is valid until %s. It is a secret: hand it to them as ~/.kube/config."
          .formatted(file, expires);
    }
    home.write(kubeconfig);
    return "Wrote %s, which is valid until %s.".formatted(home.path(), expires)
        + (context.equals(kubeconfig.currentContext())
            ? ""
            : " They choose this cluster with: kubectl config use-context " + context);
  }

  /** Returns how the API server is reached, and nothing of the administrator's own identity. */
  private ObjectNode cluster() {
    JsonNode own =
        kubectl.json("", "config", "view", "--minify", "--flatten").at("/clusters/0/cluster");
    ObjectNode cluster = own instanceof ObjectNode found ? found : ApiJson.object();
    cluster.retain("server", "certificate-authority-data", "tls-server-name");
    String server = Objects.requireNonNullElse(options.apiServer, cluster.path("server").asText());
    return cluster.put("server", ApiServerUrl.parse(server).toString());
  }

  private void noteWithheldGroups(UnixAccount account, RunAsGrant grant) {
    String withheld =
        account.systemGroups().entrySet().stream()
            .filter(group -> !grant.groups().contains(group.getKey()))
            .map(group -> group.getValue())
            .collect(joining(", "));
    if (!withheld.isEmpty()) {
      out.line(
          "Their jobs run without these groups, which look like the system's: %s. If one is a project's, add --grant-group."
              .formatted(withheld));
    }
  }
}
