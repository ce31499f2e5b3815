package io.nightgrid.cli.enroll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.protocol.enrollment.JoinFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused, with a stand-in for kubectl. The end-to-end tests enroll with the real one. */
class EnrollmentCreatorTest {
  @TempDir Path folder;
  private final List<String> created = new ArrayList<>();
  private boolean anyTokenIsApproved;

  @Test
  void fileIsPrivateAndItsSecretIsNotPrinted() throws Exception {
    List<String> said = enroll(" WS-*", "10.20.0.0/16", 30);

    JoinFile join = JoinFile.parse(Files.readString(file()));
    assertThat(join.token()).matches("[a-z0-9]{6}\\.[a-z0-9]{16}");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
        .isEqualTo("rw-------");
    assertThat(String.join("\n", said))
        .contains("ws-*", "2026-04-02T00:00:00Z")
        .doesNotContain(join.token().substring(7));
    assertThat(created).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "*, 10.20.0.0/16, 30, ws-*",
    "ws-*, 10.20.0.0, 30, not a network",
    "ws-*, 10.20.0.0/16, 0, --days",
    "w*, 10.20.0.0/16, 30, node web-1",
    "ws-*, 10.1.0.0/16, 30, 10.1.0.1",
    "ws-*, 10.2.0.0/16, 30, 10.2.0.1",
    "ws-*, 10.96.0.0/16, 30, 10.96.0.1"
  })
  void wrongOrTooWideRuleMakesNothing(String names, String network, int days, String words) {
    assertThatThrownBy(() -> enroll(names, network, days))
        .isInstanceOf(CommandException.class)
        .hasMessageContaining(words);
    assertThat(file()).doesNotExist();
    assertThat(created).isEmpty();
  }

  @Test
  void clusterThatWouldApproveAnyNameByItselfIsRefused() {
    anyTokenIsApproved = true;
    assertThatThrownBy(() -> enroll("ws-*", "10.20.0.0/16", 30))
        .hasMessageContaining("binding wide");
    assertThat(created).isEmpty();
  }

  @Test
  void existingFileIsKept() throws IOException {
    Files.writeString(file(), "mine");
    assertThatThrownBy(() -> enroll("ws-*", "10.20.0.0/16", 30)).hasMessageContaining("exists");
    assertThat(file()).hasContent("mine");
    assertThat(created).isEmpty();
  }

  private Path file() {
    return folder.resolve("join file.json");
  }

  private List<String> enroll(String names, String network, int days) {
    var request =
        new EnrollmentCreator.Request(
            file(), List.of(names), List.of(network), days, null, "system");
    return new EnrollmentCreator(this::kubectl, request).run(Instant.parse("2026-03-03T00:00:00Z"));
  }

  private String kubectl(String input, String verb, String... arguments) {
    if (!input.isEmpty() && !input.contains("SubjectAccessReview")) {
      created.add(input);
    }
    String answer =
        switch (arguments[0]) {
          case "view" ->
              "{'clusters':[{'cluster':{'server':'https://10.1.0.1','certificate-authority-data':'Y2E='}}]}";
          case "configmap" -> "{'data':{'public':'key'}}";
          case "nodes" -> "{'items':[{'metadata':{'name':'web-1'}}]}";
          case "endpointslices" -> "{'items':[{'endpoints':[{'addresses':['10.2.0.1']}]}]}";
          case "service" -> "{'spec':{'clusterIPs':['10.96.0.1']}}";
          default -> "{'status':{'allowed':" + anyTokenIsApproved + ",'reason':'binding wide'}}";
        };
    return answer.replace('\'', '"');
  }
}
