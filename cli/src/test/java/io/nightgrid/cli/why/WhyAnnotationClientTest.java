package io.nightgrid.cli.why;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WhyAnnotationClientTest {
  private final List<JsonNode> patches = new ArrayList<>();

  /** The first question is dropped, and the second is answered. */
  private final Kubectl kubectl =
      (input, verb, arguments) -> {
        if (verb.equals("patch")) {
          patches.add(ApiJson.read(arguments[3].substring("--patch=".length())));
        }
        return patches.size() == 2 ? patches.get(1).toString().replace("?", "because") : "{}";
      };

  @Test
  void droppedQuestionIsAskedAgainAndTheAnswerIsRemoved() throws InterruptedException {
    assertThat(new WhyAnnotationClient(kubectl, Duration.ofMinutes(1)).ask("nodes", "ws-01"))
        .isEqualTo("because");
    assertThat(values()).containsExactly("?", "?", "null");
  }

  @Test
  void unansweredQuestionIsTakenBack() {
    assertThatThrownBy(() -> new WhyAnnotationClient(kubectl, Duration.ZERO).ask("nodes", "ws-01"))
        .hasMessageContaining("The operator said nothing about ws-01");
    assertThat(values()).containsExactly("?", "null");
  }

  private List<String> values() {
    return patches.stream()
        .map(patch -> patch.at("/metadata/annotations").elements().next().asText())
        .toList();
  }
}
