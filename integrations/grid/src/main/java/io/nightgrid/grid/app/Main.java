package io.nightgrid.grid.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.grid.GridException;
import io.nightgrid.grid.blah.BackEnd;
import io.nightgrid.grid.blah.Caller;
import io.nightgrid.grid.hook.Bqueues;
import io.nightgrid.grid.hook.Hook;
import io.nightgrid.grid.hook.Requirements;
import io.nightgrid.grid.site.Site;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;

/** {@code nightgrid-blah}, which the scripts in {@code bin/blah} call with their verb. */
public final class Main {
  private final Map<String, String> environment;
  private final PrintWriter out;
  private final PrintWriter err;

  Main(Map<String, String> environment, PrintWriter out, PrintWriter err) {
    this.environment = environment;
    this.out = out;
    this.err = err;
  }

  public static void main(String[] args) {
    var out = new PrintWriter(System.out, true, UTF_8);
    var err = new PrintWriter(System.err, true, UTF_8);
    System.exit(new Main(System.getenv(), out, err).run(List.of(args)));
  }

  /** Returns the exit code. */
  int run(List<String> args) {
    String verb = args.isEmpty() ? "" : args.get(0);
    List<String> words = args.stream().skip(1).toList();
    try {
      if (verb.equals("hook")) {
        return hook(words);
      }
      answer(verb, words).forEach(out::println);
      return 0;
    } catch (GridException e) {
      if (verb.equals("ping")) {
        out.println("1 " + BackEnd.reason(e));
        return 0;
      }
      error(String.valueOf(e.getMessage()));
      return 1;
    }
  }

  private List<String> answer(String verb, List<String> words) {
    var backEnd = new BackEnd(Site.of(environment), Caller.current(environment), this::warn);
    return switch (verb) {
      case "submit" -> backEnd.submit(words);
      case "status" -> backEnd.status(words);
      case "cancel" -> backEnd.cancel(words);
      case "hold" -> backEnd.hold(words);
      case "resume" -> backEnd.resume(words);
      case "ping" -> backEnd.ping();
      default -> throw new GridException("This program serves the scripts beside it. Run those.");
    };
  }

  /** What is sound is printed even if something isn't, since older BLAHs submit the job anyway. */
  private int hook(List<String> assignments) {
    Site site = Site.of(environment);
    Requirements wanted = Requirements.of(assignments);
    wanted.refusals().forEach(this::error);
    var hook = new Hook(wanted, site, Hook.Target.LSF);
    hook.directives(this::warn).stream().map(Hook::line).forEach(out::println);
    hook.queue(() -> Bqueues.ask(site.bqueues())).map(Hook::line).ifPresent(out::println);
    return wanted.refusals().isEmpty() ? 0 : 1;
  }

  private void warn(String words) {
    err.println("nightgrid: warning: " + words);
  }

  private void error(String words) {
    err.println("nightgrid: error: " + words);
  }
}
