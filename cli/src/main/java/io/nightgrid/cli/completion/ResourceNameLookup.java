package io.nightgrid.cli.completion;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.options.ClusterOptions;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.KubectlException;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;

/** Looks up the names that an argument may take, in the cluster that the words so far choose. */
final class ResourceNameLookup {
  private ResourceNameLookup() {}

  /** Returns none if the cluster can't be asked: an error message would garble the prompt. */
  static List<String> of(String label, List<String> words) {
    var cluster = new ClusterOptions();
    var parser =
        new CommandLine(cluster)
            .setExpandAtFiles(false)
            .setPosixClusteredShortOptionsAllowed(false);
    parser.getCommandSpec().parser().collectErrors(true).unmatchedArgumentsAllowed(true);
    parser.parseArgs(words.toArray(String[]::new));
    try {
      return switch (label) {
        case "JOB" -> ofJobs(cluster, DynaJobView::name);
        case "SWEEP" -> ofJobs(cluster, DynaJobView::sweep);
        case "NAMESPACE" -> ofKind(cluster, "namespaces");
        case "NODE" -> ofKind(cluster, "nodes");
        case "SOLVER" -> ofKind(cluster, ApiKind.SOLVER.resource());
        case "QUEUE" -> ofKind(cluster, ApiKind.JOB_QUEUE.resource());
        case "POOL" -> ofKind(cluster, ApiKind.DESKTOP_POOL.resource());
        case "CONTEXT" ->
            cluster.kubectl().run("", "config", "get-contexts", "--output=name").lines().toList();
        default -> List.of();
      };
    } catch (CommandException | KubectlException e) {
      return List.of();
    }
  }

  private static List<String> ofJobs(ClusterOptions cluster, Function<DynaJobView, String> name) {
    var all = JobQuery.allIn(cluster.kubectl(), cluster.namespace());
    return all.list().stream().map(name).filter(each -> !each.isEmpty()).toList();
  }

  private static List<String> ofKind(ClusterOptions cluster, String kind) {
    return cluster
        .kubectl()
        .run("", "get", kind, "--output=name", "--request-timeout=5s")
        .lines()
        .map(line -> line.substring(line.indexOf('/') + 1))
        .toList();
  }
}
