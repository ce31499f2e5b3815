package io.nightgrid.kubectl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nightgrid.kubectl.KubectlException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs shell scripts that stand in for kubectl. */
class KubectlProcessTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Test
  void writeGetsTheOptionsTheFieldManagerAndItsInput() throws IOException {
    assertThat(kubectl("echo \"$*\"; cat", AMPLE).run("job", "create", "--filename=-"))
        .isEqualTo(
            "create --request-timeout=60s -n crash --field-manager=nightgrid --filename=-\njob");
  }

  @Test
  void refusalGivesTheServersReasonWithoutLogLines() throws IOException {
    String script =
        "printf 'E0312 09:14:02.1 log\\nError from server (NotFound): gone\\n' >&2; exit 1";

    KubectlException failure = failureOf(kubectl(script, AMPLE));

    assertThat(failure).hasMessage("kubectl get failed. Error from server (NotFound): gone");
    assertThat(failure.kind()).isEqualTo(Kind.REFUSED);
    assertThat(failure.hasReason("NotFound")).isTrue();
  }

  @Test
  void runEndsAtItsTimeLimit() throws IOException {
    assertThat(failureOf(kubectl("sleep 60", Duration.ofMillis(200))).kind())
        .isEqualTo(Kind.TIMED_OUT);
  }

  @Test
  void readerGetsAValueWhileTheStreamIsStillOpen() throws IOException {
    Kubectl kubectl = kubectl("printf '{\"type\":\"ADDED\"}'; exec sleep 600", AMPLE);

    String event = kubectl.stream(in -> ApiJson.next(ApiJson.parser(in)).toString(), "get");

    assertThat(event).contains("ADDED");
  }

  private static KubectlException failureOf(Kubectl kubectl) {
    return catchThrowableOfType(KubectlException.class, () -> kubectl.run("", "get"));
  }

  private Kubectl kubectl(String script, Duration timeLimit) throws IOException {
    Path file = Files.writeString(folder.resolve("kubectl"), "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return new KubectlProcess(file.toString(), List.of("-n", "crash"), timeLimit);
  }
}
