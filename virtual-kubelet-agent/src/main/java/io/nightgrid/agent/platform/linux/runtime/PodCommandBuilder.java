package io.nightgrid.agent.platform.linux.runtime;

import static java.util.stream.Collectors.joining;

import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import io.nightgrid.protocol.metadata.PodContract;
import io.nightgrid.protocol.order.OrderSecretVariables;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How a pod's launcher and hooks are started. Each program of the chain replaces itself with the
 * next, so the process that the agent starts is the launcher or the hook in the end. The chain uses
 * nothing that util-linux 2.32 lacks.
 *
 * @param idlePriority whether the pod gets only the CPU and I/O time that nobody else wants
 */
public record PodCommandBuilder(Path launcher, long agentUser, boolean idlePriority) {
  private static final String FIRST_FOR_OOM_KILLER =
      "echo 1000 > /proc/self/oom_score_adj || exit 126; exec \"$@\"";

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

  /** Takes the arguments that put a command into the pod's process group and namespaces. */
  ProcessBuilder launcher(AdmittedPod pod, Path folder, List<String> prefix) {
    List<String> program = pod.order().job().submission().underUmask(launcher.toString());
    ProcessBuilder builder = confined(program, pod, folder, prefix);
    Map<String, String> variables = builder.environment();
    variables.put(PodContract.ORDER_VARIABLE, pod.signed().text());
    variables.put(
        PodContract.OUTCOME_VARIABLE, ScratchDirectoryManager.outcomeFile(folder).toString());
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    // The chain starts as root, which a variable such as LD_PRELOAD must not reach.
    pod.secrets().entrySet().stream()
        .filter(secret -> OrderSecretVariables.isSecret(secret.getKey()))
        .forEach(secret -> variables.put(secret.getKey(), secret.getValue()));
    return builder;
  }

  /** The Solver's variables are set only once the chain has become the job's user. */
  ProcessBuilder hook(List<String> hook, AdmittedPod pod, Path folder, List<String> prefix) {
    var argv = new ArrayList<>(List.of("env", "--"));
    pod.order().solver().env().forEach((name, value) -> argv.add(name + "=" + value));
    argv.add("NIGHTGRID_JOB=" + pod.order().job().name());
    // env would take a program with "=" in its path for one more variable.
    argv.addAll(List.of("/bin/sh", "-c", "exec \"$@\"", "hook"));
    argv.addAll(hook);
    return confined(argv, pod, folder, prefix);
  }

  private ProcessBuilder confined(
      List<String> program, AdmittedPod pod, Path folder, List<String> prefix) {
    var argv = new ArrayList<>(prefix);
    argv.addAll(List.of("sh", "-c", FIRST_FOR_OOM_KILLER, "nightgrid", "setsid"));
    if (idlePriority) {
      argv.addAll(List.of("sh", "-c", LOWER_SESSION, "nightgrid"));
      argv.addAll(List.of("chrt", "--idle", "0", "ionice", "--class", "3"));
    }
    argv.addAll(List.of("setpriv", "--no-new-privs"));
    if (agentUser == 0) {
      argv.addAll(List.of("--reuid=" + pod.user(), "--regid=" + pod.group(), groupsOption(pod)));
    }
    argv.add("--");
    argv.addAll(program);

    ProcessBuilder builder =
        SystemCommandRunner.command(argv)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"));
    for (String name : List.of(PodContract.SCRATCH_VARIABLE, "HOME", "TMPDIR")) {
      builder.environment().put(name, folder.toString());
    }
    return builder;
  }

  private static String groupsOption(AdmittedPod pod) {
    List<Long> groups = pod.order().job().supplementalGroups();
    return groups.isEmpty()
        ? "--clear-groups"
        : groups.stream().map(String::valueOf).collect(joining(",", "--groups=", ""));
  }
}
