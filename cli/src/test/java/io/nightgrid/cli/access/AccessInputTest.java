package io.nightgrid.cli.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.users.TeamMember;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.ObjectMetadata;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessInputTest {
  @ParameterizedTest
  @CsvSource({"4211, as in 4211:300", "0:300, root", "4211:0, root", "4294967294:300, above"})
  void idsThatNoJobCanHaveAreRefused(String ids, String words) {
    assertThatThrownBy(() -> UnixAccount.of("alice", ids)).hasMessageContaining(words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"https://[fd00::1:6443", "https://hpc::6443", "https://me:pw@hpc", "hpc:6443"})
  void malformedApiServerIsRefusedBeforeAnythingIsWritten(String url, @TempDir Path folder) {
    var options = new AddUserOptions();
    options.accounts = List.of("alice");
    options.ids = "4211:300";
    options.output = folder.resolve("kubeconfig");
    options.apiServer = url;
    Kubectl cluster =
        (input, verb, arguments) -> {
          assertThat(verb).isIn("get", "config");
          return "{\"items\": [{\"metadata\": {\"name\": \"crash\"}}]}";
        };
    var out = new TerminalWriter(new PrintWriter(new StringWriter()));

    assertThatThrownBy(new AddUserAction(cluster, "crash", options, out)::run)
        .hasMessageContaining("is no API server's URL");
  }

  @Test
  void entryTypedByHandKeepsTheColonsOfItsUserName() {
    Map<String, String> annotations =
        Map.of(
            "user.nightgrid.io/4211", "alice: 4211, 300 : https://id.example.com#alice\n",
            "user.nightgrid.io/4212", "bob",
            "nightgrid.io/users", "4211");

    assertThat(TeamMember.allOf(new ObjectMetadata("crash", "", "", 0, "", Map.of(), annotations)))
        .containsExactly(
            new TeamMember(
                "crash", 4211, "alice", List.of(4211L, 300L), "https://id.example.com#alice"));
  }

  @Test
  void anyAccountGetsANewNameThatFitsACertificate() {
    String account = "CORP\\j doe/O=system:masters" + "x".repeat(60);
    String name = ClientCertificateIssuer.newUserName(account);

    assertThat(name)
        .matches(ClientCertificateIssuer::isIssuedName)
        .hasSizeLessThanOrEqualTo(64)
        .isNotEqualTo(ClientCertificateIssuer.newUserName(account));
  }

  @Test
  void secondWriteReplacesTheFirstAndLeavesThePersonsOwnContextCurrent() {
    var kubeconfig = KubeconfigDocument.parse("current-context: work\r\nusers: null\r\n", "config");
    for (String key : List.of("old-key", "new-key")) {
      var cluster = ApiJson.object().put("server", "https://hpc:6443");
      kubeconfig.put(cluster, new ClientCertificate("", key), "crash");
    }

    assertThat(kubeconfig.text()).contains("new-key").doesNotContain("old-key");
    assertThat(kubeconfig.currentContext()).isEqualTo("work");
  }

  @ParameterizedTest
  @ValueSource(strings = {"secret", "users: [secret", "- secret"})
  void fileThatIsNoKubeconfigIsNamedAndNotQuoted(String text) {
    assertThatThrownBy(() -> KubeconfigDocument.parse(text, "/home/a/.kube/config"))
        .hasMessageContaining("/home/a/.kube/config is no kubeconfig")
        .hasMessageNotContaining("secret");
  }
}
