package io.nightgrid.launcher.dialect.batch;

import static io.nightgrid.launcher.process.RankProcessTable.RANK_VARIABLE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.nightgrid.common.ShellQuoter;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.storage.files.UnixFileMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.TreeMap;

/** The script that starts a batch job's program. Every word of the user's is quoted in it. */
record BatchStartScript(RunOrder order, CommandOrder command, BatchFileLayout layout) {
  /** The status of {@code timeout} when it has ended its program. */
  static final int TIMED_OUT = 124;

  Path write() throws IOException {
    String text =
        """
        cd %s || exit
        unset %s
        %sexec %s %s
        """
            .formatted(quote(layout.workDir()), RANK_VARIABLE, exports(), words(), redirections());
    return Files.writeString(layout.launcherFolder().resolve("start"), text);
  }

  /** Scripts written for LSF expect its variables. */
  private String exports() {
    var variables = new TreeMap<String, String>();
    variables.put("LSB_JOBID", order.job().name());
    variables.put("LSB_JOBNAME", order.job().name());
    variables.put("LSB_DJOB_NUMPROC", Integer.toString(order.gang().ranks()));
    variables.put("LS_SUBCWD", layout.folder().toString());
    var hosts = order.gang().members().stream().map(host -> host.node() + " " + host.ranks());
    variables.put("LSB_MCPU_HOSTS", hosts.collect(joining(" ")));
    variables.keySet().removeAll(order.job().env().keySet());
    if (command.proxy() != null) {
      variables.put("X509_USER_PROXY", layout.proxy().toString());
    }
    return variables.entrySet().stream()
        .map(variable -> "export %s=%s\n".formatted(variable.getKey(), quote(variable.getValue())))
        .collect(joining());
  }

  private String words() throws IOException {
    var words = new ArrayList<String>();
    if (command.timeLimitSeconds() != null) {
      // The job may have set a PATH of its own.
      words.add("\"$(command -pv timeout || echo timeout)\" -k 30 " + command.timeLimitSeconds());
    }
    // Only the child of timeout is a rank, so a signal to save the state spares timeout itself.
    words.add("/bin/sh -c 'export %s=0; exec \"$@\"' sh".formatted(RANK_VARIABLE));
    if (command.loginShell() != null) {
      // Login files may change the directory.
      words.add(quote(command.loginShell()) + " -l -c 'cd \"$0\" && exec \"$@\"'");
      words.add(quote(layout.workDir()));
    }
    String script = command.script();
    if (script == null) {
      words.add(quote(requireNonNull(command.program())));
    } else {
      Path file = Files.writeString(layout.launcherFolder().resolve("script"), script);
      UnixFileMode.set(file, UnixFileMode.OWNER_ALL);
      words.add(
          (script.startsWith("#!") ? "" : "\"$(command -pv bash || echo sh)\" ") + quote(file));
    }
    order.job().args().forEach(argument -> words.add(quote(argument)));
    return String.join(" ", words);
  }

  private String redirections() {
    String stdin = command.stdin();
    CommandOrder.Stream out = command.stdout();
    CommandOrder.Stream err = command.stderr();
    Path input = stdin == null ? BatchFileLayout.DEV_NULL : layout.inFolder(stdin);
    var text = new StringBuilder("<" + quote(input));
    if (out != null) {
      text.append(" >>").append(quote(layout.spool("stdout", out)));
    }
    if (err != null) {
      text.append(
          layout.streamsShareAFile() ? " 2>&1" : " 2>>" + quote(layout.spool("stderr", err)));
    }
    return text.toString();
  }

  private static String quote(Object word) {
    return ShellQuoter.quote(word.toString());
  }
}
