package io.nightgrid.cli.enroll;

import io.nightgrid.cli.command.AbstractVerb;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.kubectl.Kubectl;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid enroll}. */
@Command(
    name = "enroll",
    description = {
      "Writes a join file, with which desktops get their certificates.",
      "One file serves any number of desktops, but only under the names and in the networks given here."
    },
    footer = {
      "  kubectl nightgrid enroll join.json --names 'ws-*' --network 10.20.0.0/16",
      "  kubectl nightgrid enroll cave.json --names cave --network fd00:7::/64 --days 7"
    })
public final class EnrollCommand extends AbstractVerb {
  @Parameters(paramLabel = "FILE", description = "The join file to make. It must not exist.")
  private Path file = Path.of("");

  @Option(
      names = "--names",
      required = true,
      split = ",",
      paramLabel = "NAME",
      description =
          "A desktop's name, or the start of many followed by *. No server may ever have such a name.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--network",
      required = true,
      split = ",",
      paramLabel = "CIDR",
      description = "A range that holds the desktops' addresses.")
  private List<String> networks = new ArrayList<>();

  @Option(
      names = "--days",
      paramLabel = "N",
      description =
          "How long the file admits new and reimaged desktops (default: ${DEFAULT-VALUE}).")
  private int days = 365;

  @Option(
      names = "--api-server",
      paramLabel = "URL",
      description = "Where desktops reach the API server, if not where you do.")
  private @Nullable String apiServer;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The operator's namespace (default: ${DEFAULT-VALUE}).")
  private String namespace = "nightgrid-system";

  @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context to use.")
  private @Nullable String context;

  @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The kubeconfig file.")
  private @Nullable String kubeconfig;

  @Override
  public ExitCode call() {
    var request = new EnrollmentCreator.Request(file, names, networks, days, apiServer, namespace);

    Kubectl kubectl = Kubectl.onPath(kubeconfig, context, null);
    new EnrollmentCreator(kubectl, request).run(Instant.now()).forEach(out()::line);
    return ExitCode.OK;
  }
}
