package io.nightgrid.agent.runtime;

import io.nightgrid.names.PodKeys;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How the launcher is started. Each program of the chain replaces itself with the next, so the
 * process that the agent starts is the launcher in the end.
 *
 * @param yielding whether the pod gets only the CPU and I/O time that nobody else wants
 */
public record LauncherCommand(Path launcher, long agentUser, boolean yielding) {

  /** The launcher dies with the <em>thread</em> that starts it, so that thread must outlive it. */
  ProcessBuilder build(Launch launch, Path folder, Confinement.Enclosure enclosure) {
    var words = new ArrayList<>(enclosure.entry());
    if (yielding) {
      words.addAll(List.of("chrt", "--idle", "0", "ionice", "--class", "3"));
    }
    words.addAll(List.of("setpriv", "--no-new-privs", "--pdeathsig", "KILL"));
    if (agentUser == 0) {
      words.addAll(
          List.of("--reuid=" + launch.user(), "--regid=" + launch.group(), "--clear-groups"));
    }
    words.addAll(List.of("--", "setsid", launcher.toString()));

    ProcessBuilder builder =
        Tools.command(words).directory(folder.toFile()).redirectInput(new File("/dev/null"));
    builder
        .environment()
        .putAll(
            Map.of(
                PodKeys.ORDER_VARIABLE,
                launch.order().text(),
                PodKeys.SCRATCH_VARIABLE,
                folder.toString(),
                PodKeys.OUTCOME_VARIABLE,
                Scratch.outcomeFile(folder).toString(),
                "JAVA_HOME",
                System.getProperty("java.home"),
                "HOME",
                folder.toString(),
                "TMPDIR",
                folder.toString()));
    // The chain starts as root, which a variable such as LD_PRELOAD must not reach.
    launch
        .secrets()
        .forEach(
            (name, value) -> {
              if (name.matches("AWS_[A-Z0-9_]+")) {
                builder.environment().put(name, value);
              }
            });
    return builder;
  }
}
