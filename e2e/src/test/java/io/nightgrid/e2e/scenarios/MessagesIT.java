package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.FakeBlahpd;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the plugin and the grid's back end print, and in whose name they write. */
@ExtendWith(SharedSiteExtension.class)
class MessagesIT {
  private static final String PLUGIN = CheckoutPaths.command("kubectl-nightgrid").toString();

  @AutoClose private EngineerShell engineer;

  @BeforeEach
  void logIn(ExampleSite site) {
    engineer = new EngineerShell(site.cluster());
  }

  @Test
  void failedJobIsExplainedInLinesAndSteeredInItsOwnNamespace() {
    Path folder = UncheckedFiles.publicFolder(engineer.home().resolve("case"));
    UncheckedFiles.write(folder.resolve("run.sh"), "echo one; printf 'two \\033[2J\\n'; exit 3\n");
    LocalJobUser user = LocalJobUser.current();
    user.own(folder);
    String submit = "submit case/run.sh --solver shell --ranks 1 --user %d --group %d --name ";
    String ids = submit.formatted(user.user(), user.group());

    ForegroundProcess.Result waited = type(ids + "bad --wait -n crash");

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
  void gridJobIsRefusedAVoThatItsCallerIsNotOf(ExampleSite site) {
    var blahpd = new FakeBlahpd(site.cluster().sandbox(), engineer.home().resolve("kubeconfig"));
    UncheckedFiles.write(
        blahpd.home.resolve("blah.yaml"), "vos: {cms: {namespace: crash, user: 5101, group: 510}}");

    ForegroundProcess.Result result =
        blahpd.attemptSubmit(Map.of("-C", "VirtualOrganisation='cms'\n"), "-c /bin/true -s no");

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.output()).contains("is not of the VO");
    assertThat(engineer.type("kubectl get dynajobs -n crash -o name").orFail()).isBlank();
  }

  private ForegroundProcess.Result type(String words) {
    return engineer.type(PLUGIN + " " + words);
  }
}
