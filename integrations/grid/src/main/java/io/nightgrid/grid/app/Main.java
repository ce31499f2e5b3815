package io.nightgrid.grid.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.grid.blah.BlahBackend;
import io.nightgrid.grid.blah.BlahpdAccount;
import io.nightgrid.grid.hook.BqueuesParser;
import io.nightgrid.grid.hook.GlueRequirementTranslator;
import io.nightgrid.grid.hook.GlueRequirements;
import java.io.PrintWriter;
import java.util.List;

/** {@code nightgrid-blah}, which the scripts in {@code bin/blah} call with their verb. */
public final class Main {
  private final PrintWriter out = new PrintWriter(System.out, true, UTF_8);
  private final PrintWriter err = new PrintWriter(System.err, true, UTF_8);

  private Main() {}

  public static void main(String[] args) {
    System.exit(new Main().run(List.of(args)));
  }

  /** Returns the exit code. */
  private int run(List<String> args) {
    String verb = args.isEmpty() ? "" : args.get(0);
    List<String> arguments = args.stream().skip(1).toList();
    try {
      if (verb.equals("hook")) {
        return hook(arguments);
      }
      answer(verb, arguments).forEach(out::println);
      return 0;
    } catch (BatchScriptException e) {
      if (verb.equals("ping")) {
        out.println("1 " + BlahBackend.reason(e));
        return 0;
      }
      error(String.valueOf(e.getMessage()));
      return 1;
    }
  }

  private List<String> answer(String verb, List<String> arguments) {
    GridSiteConfig site = GridSiteConfig.fromEnvironment(System.getenv());
    var backend = new BlahBackend(site, BlahpdAccount.current(System.getenv()), this::warn);
    return switch (verb) {
      case "submit" -> backend.submit(arguments);
      case "status" -> backend.status(arguments);
      case "cancel" -> backend.cancel(arguments);
      case "hold" -> backend.hold(arguments);
      case "resume" -> backend.resume(arguments);
      case "ping" -> backend.ping();
      default ->
          throw new BatchScriptException("This program serves the scripts beside it. Run those.");
    };
  }

  /**
   * The valid directives are printed even after a refusal, since older BLAHs submit the job anyway.
   */
  private int hook(List<String> assignments) {
    GridSiteConfig site = GridSiteConfig.fromEnvironment(System.getenv());
    GlueRequirements requirements = GlueRequirements.of(assignments);
    requirements.refusals().forEach(this::error);
    var hook =
        new GlueRequirementTranslator(requirements, site, GlueRequirementTranslator.Target.LSF);
    hook.directives(this::warn).stream()
        .map(GlueRequirementTranslator::formatDirective)
        .forEach(out::println);
    hook.queue(() -> BqueuesParser.queryOpenQueues(site.bqueues()))
        .map(GlueRequirementTranslator::formatDirective)
        .ifPresent(out::println);
    return requirements.refusals().isEmpty() ? 0 : 1;
  }

  private void warn(String message) {
    err.println("nightgrid: warning: " + message);
  }

  private void error(String message) {
    err.println("nightgrid: error: " + message);
  }
}
