package io.nightgrid.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;

class VerbRunnerTest {
  private final StringWriter err = new StringWriter();

  @Test
  void expectedFailureKeepsItsLinesAndNoOtherControlCharacter() {
    int exit =
        run(
            new PrintWriter(new StringWriter()),
            () -> {
              throw CommandException.unavailable("No answer:\r\nerror: \033[2Ja\rb\n");
            });

    assertThat(exit).isEqualTo(3);
    assertThat(err.toString()).isEqualTo("error: No answer:\n  error: \\u001b[2Ja\\u000db\n");
  }

  @Test
  void crashShowsNoStackTrace() {
    int exit =
        run(
            new PrintWriter(new StringWriter()),
            () -> {
              throw new OutOfMemoryError("heap");
            });

    assertThat(exit).isEqualTo(70);
    assertThat(err.toString()).contains("heap", "NIGHTGRID_DEBUG").hasLineCount(2);
  }

  @Test
  void lostOutputIsNotASuccess() throws IOException {
    try (var full = new PrintWriter("/dev/full", UTF_8)) {
      assertThat(
              run(
                  full,
                  () -> {
                    full.println("result");
                    return ExitCode.OK;
                  }))
          .isEqualTo(3);
    }
  }

  private int run(PrintWriter out, Callable<ExitCode> work) {
    var none = new VerbCatalog(List.of(), List.of(), List.of());
    return VerbRunner.run(new Verb(work), none, out, new PrintWriter(err), "--");
  }

  @Command(name = "verb")
  private record Verb(Callable<ExitCode> work) implements Callable<ExitCode> {
    @Override
    public ExitCode call() throws Exception {
      return work.call();
    }
  }
}
