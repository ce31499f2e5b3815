package io.nightgrid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged command. */
@Tag("core")
class CommandIT {
  private static final Path CHECKOUT = Path.of(System.getProperty("nightgrid.checkout"));

  @TempDir Path folder;

  @Test
  void kubectlFindsThePluginAndPassesOnItsExitCode() throws Exception {
    Files.writeString(folder.resolve("@front offset.k"), "*KEYWORD\n*CASE\n");

    CommandResult run = kubectl("", "check", "@front offset.k");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).contains("\n@front offset.k:2: error: *CASE");
  }

  @Test
  void helpLoadsNoLibraryButPicocli() throws Exception {
    CommandResult run = kubectl("-Xlog:class+load", "check", "--help");

    assertThat(run.out().lines().filter(line -> line.endsWith("/kubectl-nightgrid")))
        .isNotEmpty()
        .allMatch(line -> line.contains("] picocli.") || line.contains("] io.nightgrid.cli."));
  }

  @Test
  void helpInTheJarIsWhatTheVerbSays() throws Exception {
    assertThat(kubectl("", "help", "submit")).isEqualTo(CommandResult.of("submit", "--help"));
  }

  @Test
  void bashCompletesAValueBehindAnEqualsSign() throws Exception {
    String script =
        kubectl("", "completion", "bash").out()
            + "COMP_LINE='kubectl-nightgrid list --output=y' COMP_POINT=99 _kubectl_nightgrid\n"
            + "echo \"${COMPREPLY[@]}\"";

    assertThat(run("", List.of("bash", "-c", script)).out()).isEqualTo("yaml\n");
  }

  @Test
  void lineFarLargerThanTheHeapIsSkipped() throws Exception {
    try (var deck = new RandomAccessFile(folder.resolve("main.k").toFile(), "rw")) {
      deck.writeBytes("*KEYWORD\n*NODE\n       1");
      deck.seek(128L << 20);
      deck.writeBytes("\n*CONTROL_TERMINATION\n0.25\n");
    }

    CommandResult run = kubectl("-Xmx16m", "check", "main.k", "-o", "json");

    assertThat(run.exit()).isZero();
    assertThat(run.out()).contains("\"terminationTime\": 0.25");
  }

  private CommandResult kubectl(String javaOptions, String... args) throws Exception {
    var command =
        new ArrayList<>(List.of(CHECKOUT.resolve(".tools/bin/kubectl").toString(), "nightgrid"));
    command.addAll(List.of(args));
    return run(javaOptions, command);
  }

  private CommandResult run(String javaOptions, List<String> command) throws Exception {
    Path err = folder.resolve("stderr");
    var builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(err.toFile());
    builder.environment().put("PATH", CHECKOUT.resolve("bin") + ":" + System.getenv("PATH"));
    builder.environment().put("NIGHTGRID_JAVA_OPTIONS", javaOptions);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new CommandResult(process.waitFor(), out, Files.readString(err));
  }
}
