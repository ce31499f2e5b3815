package io.nightgrid.e2e.desktop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.e2e.desktop.QuickStartPage.Step;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One site's life, from its packages to a restore. It is one test, since each start takes minutes.
 */
@Tag("site")
class SiteQuickStartIT {
  private static final Path MELT = Path.of("/usr/share/lammps/examples/melt/in.melt");
  private static final String SITE = "/etc/nightgrid-server";
  private static final String INSTALL =
      "apt-get install --yes --reinstall ./nightgrid-server_*.deb";
  private static final String SERVICES = "'nightgrid-server-*.service'";
  private static final String AWAIT_JOB =
      "kubectl wait dynajob/wait --timeout=25m --for=jsonpath={.status.phase}=";

  /** A wrong answer is noted, and the run goes on. */
  private final SoftAssertions softly = new SoftAssertions();

  private FreshGuests guests;

  @Test
  void siteFromTheQuickStartRunsLammpsAndKeepsAJobThroughRebootRestoreAndUpgrade(
      @TempDir Path plain) throws IOException {
    assumeTrue(new UnixSystem().getUid() == 0, "The guests' network needs root.");
    try (var sandbox = ProcessSandbox.create("site")) {
      guests = new FreshGuests(sandbox);
      try {
        typeTheQuickStart();
        checkResultsAgainstAPlainRun(plain);
        checkASecondInitChangesNothing();
        checkAccounts();
        as("root", "kubectl nightgrid add-user bob");
        startALongJob();
        reboot();
        restoreOnAFreshInstallation();
        checkBobCanNeitherActAsAliceNorCancelHerJob();
        upgradeWithOldCertificates();
        finishTheLongJob();
      } finally {
        guests.saveJournals();
      }
    }
    softly.assertAll();
  }

  private void typeTheQuickStart() {
    giveAlice("melt/in.melt", UncheckedFiles.read(MELT));
    for (Step step : QuickStartPage.steps()) {
      DesktopGuest guest = step.isOnServer() ? guests.server() : guests.desktop();
      if (!step.isOnServer()) {
        guest.write("/root/join.json", guests.server().run("cat " + SITE + "/join.json"));
      }
      String output = guests.type(guest, step.user(), step.command()).orFail();
      step.output().forEach(line -> softly.assertThat(output).contains(line));
    }
    softly.assertThat(attempt("root", "kubectl nightgrid doctor").exitCode()).as("doctor").isZero();
  }

  private void checkResultsAgainstAPlainRun(Path plain) {
    String log = "/proj/crash/melt/results/melt/log.lammps";
    LammpsImpactExample.runPlainLammps(plain, 2, "-in", MELT.toString());

    softly
        .assertThat(thermoRows(as("alice", "cat " + log)))
        .hasSize(6)
        .isEqualTo(thermoRows(UncheckedFiles.read(plain.resolve("log.lammps"))));
    softly.assertThat(as("alice", "stat --format=%U " + log)).isEqualTo("alice");
  }

  private void checkASecondInitChangesNothing() {
    String state =
        """
        find %s /var/backups/nightgrid-server -name cache -prune -o -type f -printf '%%p %%T@\\n'
        systemctl show --property=MainPID %s | sort
        """
            .formatted(SITE, SERVICES);
    String before = as("root", state);

    QuickStartPage.steps().stream()
        .filter(step -> step.command().startsWith("nightgrid-server init"))
        .forEach(step -> as("root", step.command()));

    softly.assertThat(as("root", state)).isEqualTo(before);
  }

  private void checkAccounts() {
    String users = "ps -o uid= $(systemctl show --property=MainPID --value " + SERVICES + ")";
    softly
        .assertThat(as("root", users).lines().map(String::strip))
        .hasSize(5)
        .doesNotHaveDuplicates()
        .doesNotContain("0");
    String etcd =
        "/usr/lib/nightgrid-server/bin/etcdctl --endpoints=https://127.0.0.1:2379 --insecure-skip-tls-verify get /registry/namespaces/default --keys-only";
    String certificate =
        " --cert=%s/pki/apiserver-etcd-client.crt --key=%<s/pki/apiserver-etcd-client.key";
    softly.assertThat(attempt("root", etcd + certificate.formatted(SITE)).exitCode()).isZero();
    softly.assertThat(attempt("bob", etcd).exitCode()).isNotZero();
    String readable =
        "find "
            + SITE
            + " /var/backups/nightgrid-server /var/lib/nightgrid-etcd -type f -readable 2>/dev/null";
    softly
        .assertThat(attempt("bob", readable).output().lines())
        .containsOnly(SITE + "/address", SITE + "/apiserver.flags");
  }

  private void startALongJob() {
    String script = UncheckedFiles.read(CheckoutPaths.file("examples/wait/wait.sh"));
    giveAlice("wait/wait.sh", script.replace("sleep 0.5", "sleep 10"));
    as(
        "alice",
        "kubectl nightgrid submit /proj/crash/wait/wait.sh --name wait --solver shell --ranks 1 --run-time 3h");
    as("alice", AWAIT_JOB + "Running");
  }

  private void upgradeWithOldCertificates() {
    String served =
        "openssl s_client -connect localhost:6443 </dev/null 2>/dev/null | openssl x509 -noout -serial";
    String before = as("root", served);
    as("root", "touch --date='200 days ago' " + SITE + "/pki/issued-for");

    softly
        .assertThat(as("root", INSTALL))
        .contains("Wrote the backup")
        .doesNotContain("didn't start");

    softly.assertThat(as("root", served)).isNotEqualTo(before);
    softly
        .assertThat(attempt("root", "systemctl start nightgrid-renew.service").exitCode())
        .isZero();
  }

  private void reboot() {
    DesktopGuest server = guests.server();
    server.run(
        "touch /run/before-reboot; systemd-run --on-active=2 --timer-property=AccuracySec=1 systemctl reboot");
    Awaitility.await("the server has booted again")
        .atMost(DesktopGuest.WAIT_LIMIT)
        .pollInterval(Duration.ofSeconds(15))
        .ignoreExceptions()
        .until(() -> server.attempt("[ ! -e /run/before-reboot ]").exitCode() == 0);
    as("root", "systemctl is-system-running --wait || true");
    server.await(
        "systemctl is-active "
            + SERVICES
            + " nightgrid-backup.timer nightgrid-renew.timer | grep -cx active | grep -x 7");
    server.await("sleep 5; HOME=/root kubectl get --raw=/readyz");
    softly.assertThat(as("alice", "kubectl get dynajob/wait")).contains("Running");
  }

  private void restoreOnAFreshInstallation() {
    as("root", "systemctl start nightgrid-backup.service");
    String backup = as("root", "ls /var/backups/nightgrid-server/nightgrid-* | tail -n 1");
    as("root", "kubectl create namespace after-the-backup");
    as("root", "head -c -100 " + backup + " >cut.tar.gz");
    assertRefused(attempt("root", "nightgrid-server restore cut.tar.gz"), "nothing was changed");

    as("root", "apt-get purge --yes nightgrid-server");
    softly
        .assertThat(
            as(
                "root",
                "ls -d /etc/nightgrid* /var/lib/nightgrid* /usr/*/nightgrid* /usr/bin/kubectl* 2>/dev/null || true"))
        .isEmpty();
    as("root", INSTALL);
    as("root", "nightgrid-server restore " + backup);

    softly
        .assertThat(as("root", "kubectl get namespaces"))
        .contains("engineers")
        .doesNotContain("after-the-backup");
  }

  private void checkBobCanNeitherActAsAliceNorCancelHerJob() {
    as("bob", "mkdir /proj/crash/bob && echo id >/proj/crash/bob/id.sh");
    String submit =
        "kubectl nightgrid submit /proj/crash/bob/id.sh --solver shell --ranks 1 --run-time 5m --user ";

    assertRefused(attempt("bob", submit + FreshGuests.ALICE), "may run jobs only as yourself");
    assertRefused(attempt("bob", "kubectl nightgrid cancel wait"), "belongs to");
    assertRefused(attempt("bob", "kubectl delete dynajob wait"), "belongs to");
  }

  private void finishTheLongJob() {
    as("alice", "touch /proj/crash/wait.done");
    as("alice", AWAIT_JOB + "Succeeded");

    assertThat(as("alice", "cat /proj/crash/wait/results/wait/released.txt"))
        .isEqualTo("Released in attempt 1.");
  }

  private void assertRefused(ForegroundProcess.Result result, String words) {
    softly.assertThat(result.exitCode()).as(result.output()).isNotZero();
    softly.assertThat(result.output()).contains(words);
  }

  private void giveAlice(String file, String content) {
    Path path = Path.of("/proj/crash", file);
    guests.server().write(path.toString(), content);
    guests.server().run("chown -R alice " + path.getParent());
  }

  private String as(String user, String command) {
    return attempt(user, command).orFail();
  }

  private ForegroundProcess.Result attempt(String user, String command) {
    return guests.type(guests.server(), user, command);
  }

  private static List<String> thermoRows(String log) {
    return log.lines().filter(line -> line.matches(" *[0-9]+( +[-0-9.]+){5} *")).toList();
  }
}
