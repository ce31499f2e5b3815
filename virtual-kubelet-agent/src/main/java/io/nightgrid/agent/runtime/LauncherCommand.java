package io.nightgrid.agent.runtime;

import static java.util.stream.Collectors.joining;

import io.nightgrid.agent.host.Tools;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.OrderSecretVariables;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How a pod's launcher and hooks are started. Each program of the chain replaces itself with the
 * next, so the process that the agent starts is the launcher or the hook in the end. It dies with
 * the <em>thread</em> that starts it, so that thread must outlive it.
 *
 * @param yielding whether the pod gets only the CPU and I/O time that nobody else wants
 */
public record LauncherCommand(Path launcher, long agentUser, boolean yielding) {
  /**
   * Where the kernel shares CPU time between sessions first, idle priority holds only inside the
   * session, so that is made the lowest too. An ordinary user may do so only ten times a second.
   */
  private static final String LOWER_SESSION =
      """
      [ -w /proc/self/autogroup ] && for try in 1 2 3 4 5; do
        { echo 19 > /proc/self/autogroup; } 2>/dev/null && break
        sleep 0.1
      done
      exec "$@"
      """;

  ProcessBuilder launcher(Launch launch, Path folder, Confinement.Enclosure enclosure) {
    ProcessBuilder builder = confined(List.of(launcher.toString()), launch, folder, enclosure);
    Map<String, String> variables = builder.environment();
    variables.put(PodContract.ORDER_VARIABLE, launch.signed().text());
    variables.put(PodContract.OUTCOME_VARIABLE, Scratch.outcomeFile(folder).toString());
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    // The chain starts as root, which a variable such as LD_PRELOAD must not reach.
    launch.secrets().entrySet().stream()
        .filter(secret -> OrderSecretVariables.isSecret(secret.getKey()))
        .forEach(secret -> variables.put(secret.getKey(), secret.getValue()));
    return builder;
  }

  /** The Solver's variables are set only once the chain has become the job's user. */
  ProcessBuilder hook(
      List<String> hook, Launch launch, Path folder, Confinement.Enclosure enclosure) {
    var words = new ArrayList<>(List.of("env", "--"));
    launch.order().solver().env().forEach((name, value) -> words.add(name + "=" + value));
    words.add("NIGHTGRID_JOB=" + launch.order().job().name());
    // env would take a program with "=" in its path for one more variable.
    words.addAll(List.of("/bin/sh", "-c", "exec \"$@\"", "hook"));
    words.addAll(hook);
    return confined(words, launch, folder, enclosure);
  }

  private ProcessBuilder confined(
      List<String> program, Launch launch, Path folder, Confinement.Enclosure enclosure) {
    var words = new ArrayList<>(enclosure.entry());
    words.addAll(List.of("choom", "-n", "1000", "--", "setsid"));
    if (yielding) {
      words.addAll(List.of("sh", "-c", LOWER_SESSION, "nightgrid"));
      words.addAll(List.of("chrt", "--idle", "0", "ionice", "--class", "3"));
    }
    words.addAll(List.of("setpriv", "--no-new-privs", "--pdeathsig", "KILL"));
    if (agentUser == 0) {
      words.addAll(
          List.of("--reuid=" + launch.user(), "--regid=" + launch.group(), groupsOption(launch)));
    }
    words.add("--");
    words.addAll(program);

    ProcessBuilder builder =
        Tools.command(words).directory(folder.toFile()).redirectInput(new File("/dev/null"));
    for (String name : List.of(PodContract.SCRATCH_VARIABLE, "HOME", "TMPDIR")) {
      builder.environment().put(name, folder.toString());
    }
    return builder;
  }

  private static String groupsOption(Launch launch) {
    List<Long> groups = launch.order().job().supplementalGroups();
    return groups.isEmpty()
        ? "--clear-groups"
        : groups.stream().map(String::valueOf).collect(joining(",", "--groups=", ""));
  }
}
