package io.nightgrid.agent.platform.linux.systemd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real logger in a process of its own, with a file in the journal's place. */
class JournalStreamTest {
  @TempDir Path folder;

  @Test
  void everyLineHasItsMessagesPriority() throws Exception {
    List<String> lines = log("$(stat -c %d:%i log)");
    assertThat(lines)
        .startsWith("<6>Two", "<6>lines", "<4>Stuck", "<4>java.io.IOException: No answer")
        .endsWith("<3>Failed", "<3>The agent can't start.");
    assertThat(lines.get(4)).startsWith("<4>\tat ");
  }

  @Test
  void streamThatOnlyInheritedTheVariableIsLeftAlone() throws Exception {
    assertThat(log("8:12345").get(0)).matches("\\d{4}-\\S+ INFO Two");
  }

  private List<String> log(String journal) throws IOException, InterruptedException {
    String script = ": > log; JOURNAL_STREAM=" + journal + " exec \"$@\" 2>> log";
    String java = System.getProperty("java.home") + "/bin/java";
    String classes = System.getProperty("java.class.path");
    var logger =
        new ProcessBuilder("sh", "-c", script, "sh", java, "-cp", classes, getClass().getName());
    logger.environment().remove("JAVA_TOOL_OPTIONS");
    assertThat(logger.directory(folder.toFile()).start().waitFor()).isZero();
    return Files.readAllLines(folder.resolve("log"), UTF_8);
  }

  public static void main(String[] args) {
    Logger log = LoggerFactory.getLogger(JournalStreamTest.class);
    JournalStream.install();
    log.info("Two\nlines");
    log.warn("Stuck", new IOException("No answer"));
    log.error("Failed");
    System.err.println("The agent can't start.");
  }
}
