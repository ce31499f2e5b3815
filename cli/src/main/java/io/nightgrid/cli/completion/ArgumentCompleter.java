package io.nightgrid.cli.completion;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.VerbCatalog;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.options.ClusterOptions;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.KubectlException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Finds what may stand in the place of the last word, from the verbs' own options. */
record ArgumentCompleter(VerbCatalog verbs) {
  private static final Set<String> FILES = Set.of("FILE", "DECK", "INPUT", "DIR", "PATTERN");

  Candidates complete(List<String> words) {
    String prefix = words.get(words.size() - 1);
    List<String> before = VerbCatalog.verbFirst(words.subList(0, words.size() - 1));
    boolean noVerbYet = before.isEmpty() || before.get(0).startsWith("-");
    Class<?> verb = noVerbYet ? HelpCommand.class : verbs.named(before.get(0));
    if (verb == HelpCommand.class) {
      return Candidates.of(verbNames(), prefix);
    }
    if (verb == null || before.contains("--")) {
      return new Candidates(List.of(), true);
    }
    CommandSpec spec = CommandSpec.forAnnotatedObject(verb);
    OptionSpec previous = spec.optionsMap().get(before.get(before.size() - 1));
    if (previous != null && previous.arity().min() > 0) {
      return values(previous, prefix, before);
    }
    if (prefix.startsWith("-")) {
      String[] halves = prefix.split("=", 2);
      return halves.length == 2
          ? values(spec.optionsMap().get(halves[0]), halves[1], before)
          : Candidates.of(optionNames(spec), prefix);
    }
    return values(spec.positionalParameters().stream().findFirst().orElse(null), prefix, before);
  }

  private Stream<String> verbNames() {
    return verbs.all().stream()
        .map(type -> type.getAnnotation(Command.class))
        .filter(verb -> !verb.hidden())
        .map(Command::name);
  }

  private static Stream<String> optionNames(CommandSpec spec) {
    return Stream.concat(
        spec.options().stream().filter(option -> !option.hidden()).map(OptionSpec::longestName),
        Stream.of("--help"));
  }

  private Candidates values(@Nullable ArgSpec argument, String prefix, List<String> before) {
    if (argument == null) {
      return new Candidates(List.of(), false);
    }
    if (argument.type().isEnum()) {
      Stream<String> names =
          Arrays.stream(argument.type().getEnumConstants()).map(Object::toString);
      return Candidates.of(names.map(name -> name.toLowerCase(Locale.ROOT)), prefix);
    }
    return FILES.contains(argument.paramLabel())
        ? new Candidates(List.of(), true)
        : Candidates.of(resourceNames(argument.paramLabel(), before).stream(), prefix);
  }

  /**
   * Asks the cluster that the words so far choose. Returns none if it can't be asked: an error
   * message would garble the prompt.
   */
  private static List<String> resourceNames(String label, List<String> words) {
    var cluster = new ClusterOptions();
    var parser =
        new CommandLine(cluster)
            .setExpandAtFiles(false)
            .setPosixClusteredShortOptionsAllowed(false);
    parser.getCommandSpec().parser().collectErrors(true).unmatchedArgumentsAllowed(true);
    parser.parseArgs(words.toArray(String[]::new));
    try {
      return switch (label) {
        case "JOB" -> jobNames(cluster, DynaJobView::name);
        case "SWEEP" -> jobNames(cluster, DynaJobView::sweep);
        case "NAMESPACE" -> namesOfKind(cluster, "namespaces");
        case "NODE" -> namesOfKind(cluster, "nodes");
        case "SOLVER" -> namesOfKind(cluster, ApiKind.SOLVER.resource());
        case "QUEUE" -> namesOfKind(cluster, ApiKind.JOB_QUEUE.resource());
        case "POOL" -> namesOfKind(cluster, ApiKind.DESKTOP_POOL.resource());
        case "CONTEXT" ->
            cluster.kubectl().run("", "config", "get-contexts", "--output=name").lines().toList();
        default -> List.of();
      };
    } catch (CommandException | KubectlException e) {
      return List.of();
    }
  }

  private static List<String> jobNames(ClusterOptions cluster, Function<DynaJobView, String> name) {
    var all = JobQuery.allIn(cluster.kubectl(), cluster.namespace());
    return all.list().stream().map(name).filter(each -> !each.isEmpty()).toList();
  }

  private static List<String> namesOfKind(ClusterOptions cluster, String kind) {
    String names = cluster.kubectl().run("", "get", kind, "--output=name", "--request-timeout=5s");
    return names.lines().map(line -> line.substring(line.indexOf('/') + 1)).toList();
  }

  /** The words to offer, or leave for the shell to offer files. */
  record Candidates(List<String> choices, boolean files) {
    static Candidates of(Stream<String> choices, String prefix) {
      return new Candidates(
          choices.filter(choice -> choice.startsWith(prefix)).distinct().sorted().toList(), false);
    }
  }
}
