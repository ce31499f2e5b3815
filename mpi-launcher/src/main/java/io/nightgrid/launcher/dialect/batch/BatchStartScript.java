package io.nightgrid.launcher.dialect.batch;

import static io.nightgrid.launcher.process.RankProcessTable.RANK_VARIABLE;
import static io.nightgrid.launcher.task.ProcessContext.systemProgram;
import static java.util.Objects.requireNonNull;

import io.nightgrid.common.ShellQuoter;
import io.nightgrid.launcher.task.ByteText;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The script that starts a batch job's program. Every word of the user's is quoted in it. */
record BatchStartScript(RunOrder order, CommandOrder command, BatchFileLayout layout) {
  /** The status of {@code timeout} when it has ended its program. */
  static final int TIMED_OUT = 124;

  Path write() throws IOException, JobSetupException {
    var words = new ArrayList<String>();
    if (command.timeLimitSeconds() != null) {
      words.add(systemProgram("timeout") + " -k 30 " + command.timeLimitSeconds());
    }
    // Only the child of timeout is a rank, so a signal to save the state spares timeout itself.
    words.add(systemProgram("env") + " " + RANK_VARIABLE + "=0");
    words.addAll(inLoginShell(program()));
    order.job().args().forEach(argument -> words.add(quote(argument)));
    String stdin = command.stdin();
    words.add("<" + quote(stdin == null ? BatchFileLayout.DEV_NULL : layout.inFolder(stdin)));
    return write("start", words);
  }

  /** Writes a script that runs its arguments as the job's program was run. */
  Path writeForPostRun() throws IOException, JobSetupException {
    return write("post-run", inLoginShell("\"$@\""));
  }

  private Path write(String name, List<String> words) throws IOException, JobSetupException {
    ProcessContext context = new BatchEnvironment(order, layout).forScript();
    String text = "unset " + RANK_VARIABLE + "\n" + context.script(String.join(" ", words));
    // The launcher's LC_ALL would overrule the submitter's LANG.
    String locale = command.environmentSecret() == null ? "" : "unset LC_ALL\n";
    return ByteText.write(layout.launcherFolder().resolve(name), locale + text);
  }

  /** The first word is never the user's, since {@code env} would take one with = for a variable. */
  private List<String> inLoginShell(String program) throws HostFaultException {
    String shell = command.loginShell();
    var words = new ArrayList<>(List.of(systemProgram("nice") + " -n 0 --"));
    if (shell != null) {
      // Login files may change the directory and the PATH.
      words.add(
          quote(requireExecutable(shell))
              + " -l -c 'PATH=$1:$PATH; shift; cd \"$0\" && exec \"$@\"'");
      words.addAll(List.of(quote(layout.workDir()), quote(layout.commandFolder())));
    }
    words.add(program);
    return words;
  }

  private String program() throws IOException, JobSetupException {
    BatchScriptFile script = BatchScriptFile.of(layout).orElse(null);
    if (script == null) {
      return quote(requireNonNull(command.program()));
    }
    Path file = ByteText.write(layout.launcherFolder().resolve("script"), script.bytes());
    UnixFileMode.set(file, UnixFileMode.OWNER_ALL);
    Optional<String> interpreter = script.interpreter();
    if (interpreter.isEmpty()) {
      return "\"$(command -pv bash || echo sh)\" " + quote(file);
    }
    requireExecutable(interpreter.get());
    return quote(file);
  }

  private String requireExecutable(String interpreter) throws HostFaultException {
    if (!Files.isExecutable(layout.workDir().resolve(interpreter))) {
      throw new HostFaultException(
          Missing.JOB_FILE,
          "There is no program %s to run the script with. Install it on every host, or name another."
              .formatted(interpreter));
    }
    return interpreter;
  }

  private static String quote(Object word) {
    return ShellQuoter.quote(ByteText.of(word));
  }
}
