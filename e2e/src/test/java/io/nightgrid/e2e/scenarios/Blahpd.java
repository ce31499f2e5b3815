package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.JobUser;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Program;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Calls the scripts as blahpd does: one command line that a shell splits into words, lists in files
 * that are gone when submit returns, and only standard output taken for the answer.
 */
final class Blahpd {
  private static final String PREFIX = "BLAHP_JOBID_PREFIX";

  final Path home;
  Path kubeconfig;

  Blahpd(Site site, Path kubeconfig) {
    home = Disk.privateFolder(site.cluster().sandbox().folder().resolve("gateway"));
    this.kubeconfig = kubeconfig;
    JobUser user = JobUser.current();
    Disk.write(
        home.resolve("blah.yaml"),
        """
        cpuTimeFactor: 8
        vos:
          atlas: {namespace: %s, user: %d, group: %d, callers: [0]}
        """
            .formatted(Site.NAMESPACE, user.user(), user.group()));
  }

  /** Returns the job's whole id. */
  String submit(Map<String, String> lists, String flags) {
    String answer = attemptSubmit(lists, flags).orFail();
    if (!answer.matches(PREFIX + "dyna/[-.a-z0-9]{1,200}")) {
      throw new AssertionError("blahpd would find no job id in this answer: " + answer);
    }
    return answer.substring(PREFIX.length());
  }

  Program.Result attemptSubmit(Map<String, String> lists, String flags) {
    Path temporary = Disk.privateFolder(home.resolve(UUID.randomUUID().toString()));
    var line = new StringBuilder();
    new TreeMap<>(lists)
        .forEach(
            (flag, text) ->
                line.append("%s %s ".formatted(flag, Disk.write(temporary.resolve(flag), text))));
    Program.Result result = call("submit", line + flags);
    Disk.remove(temporary);
    return result;
  }

  Program.Result call(String verb, String arguments) {
    String script = Checkout.command("blah/dyna_" + verb + ".sh").toString();
    var shell = new ProcessBuilder("sh", "-c", "exec \"$0\" " + arguments + " 2>errors", script);
    shell
        .environment()
        .putAll(
            Map.of(
                "HOME", home.toString(),
                "PATH", Checkout.file(".tools/bin") + ":" + System.getenv("PATH"),
                "KUBECONFIG", kubeconfig.toString(),
                "NIGHTGRID_BLAH_CONFIG", home.resolve("blah.yaml").toString()));
    Program.Result result = Program.run(shell.directory(home.toFile()), "");
    return result.exitCode() == 0
        ? result
        : new Program.Result(
            result.command(),
            result.exitCode(),
            result.output() + Disk.read(home.resolve("errors")));
  }

  /** Returns what cancel, hold and resume get of an id. */
  static String rest(String id) {
    return id.substring(id.indexOf('/') + 1);
  }
}
