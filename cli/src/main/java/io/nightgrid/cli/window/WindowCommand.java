package io.nightgrid.cli.window;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.OutputOption;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and help of {@code kubectl nightgrid window}. */
@Command(
    name = "window",
    description = {
      "Shows when a TimeWindow is open.",
      "Reads the cluster's window, or with -f a manifest. Draws a week, or with -o lists the next open spans, the one in progress first and whole."
    },
    footer = {
      "  kubectl nightgrid window",
      "  kubectl nightgrid window -f nights.yaml",
      "  kubectl nightgrid window -f site.yaml --from 2027-03-13 --count 3 -o json"
    })
public final class WindowCommand extends AbstractClusterVerb {
  private static final int MAX_SPANS = 10_000;

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "YAML or JSON that holds the TimeWindow, or - for standard input.")
  private @Nullable Path file;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Which TimeWindow, if there are several.")
  private @Nullable String name;

  @Option(
      names = "--from",
      paramLabel = "INSTANT",
      description =
          "Such as 2027-03-13T12:00:00Z. Without an offset, it is in the window's zone. The default is now.")
  private @Nullable String from;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "How many spans to list. The default is 7.")
  private int count = 7;

  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() {
    if (count < 0 || count > MAX_SPANS) {
      throw CommandException.usage("--count is %d. Give 0 to %d.".formatted(count, MAX_SPANS));
    }
    TimeWindowReader reader =
        file == null ? TimeWindowReader.of(cluster.kubectl()) : TimeWindowReader.of(file);
    reader.read(name).show(from, count, output);
    return ExitCode.OK;
  }
}
