package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.JobUser;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Program;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the plugin and the grid's back end print, and in whose name they write. */
@ExtendWith(SharedSite.class)
class MessagesIT {
  private static final String PLUGIN = Checkout.command("kubectl-nightgrid").toString();

  @AutoClose private Engineer engineer;

  @BeforeEach
  void logIn(Site site) {
    engineer = new Engineer(site.cluster());
  }

  @Test
  void failedJobIsExplainedInLinesAndSteeredInItsOwnNamespace() {
    Path folder = Disk.openFolder(engineer.home().resolve("case"));
    Disk.write(folder.resolve("run.sh"), "echo one; printf 'two \\033[2J\\n'; exit 3\n");
    JobUser user = JobUser.current();
    user.own(folder);
    String submit = "submit case/run.sh --solver shell --ranks 1 --user %d --group %d --name ";
    String ids = submit.formatted(user.user(), user.group());

    Program.Result waited = type(ids + "bad --wait -n crash");

    assertThat(waited.exitCode()).as(waited.output()).isEqualTo(4);
    assertThat(waited.output() + type("why bad -n crash").output())
        .contains("\n  one\n  two ")
        .doesNotContain("u000a", "\033");
    assertThat(type("resume bad -n crash").output())
        .contains("kubectl nightgrid retry bad -n crash");
    assertThat(type(ids + "bad -n crash").output()).containsPattern("delete dynajob bad -n crash");
    // The reader has gone before the plugin has started.
    assertThat(type("why bad -n crash | true; echo ${PIPESTATUS[0]}").output().strip())
        .isEqualTo("0");

    type(ids + "held --suspend -n crash").orFail();
    type("stop held -n crash").orFail();
    String managers = "{.items[*].metadata.managedFields[*].manager}";
    assertThat(
            engineer.type("kubectl get dynajobs -n crash -o jsonpath='" + managers + "'").orFail())
        .contains("nightgrid")
        .doesNotContain("kubectl");
  }

  @Test
  void gridJobIsRefusedAVoThatItsCallerIsNotOf(Site site) {
    var blahpd = new Blahpd(site, engineer.home().resolve("kubeconfig"));
    Disk.write(
        blahpd.home.resolve("blah.yaml"), "vos: {cms: {namespace: crash, user: 5101, group: 510}}");

    Program.Result result =
        blahpd.attemptSubmit(Map.of("-C", "VirtualOrganisation='cms'\n"), "-c /bin/true -s no");

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.output()).contains("is not of the VO");
    assertThat(engineer.type("kubectl get dynajobs -n crash -o name").orFail()).isBlank();
  }

  private Program.Result type(String words) {
    return engineer.type(PLUGIN + " " + words);
  }
}
