package io.nightgrid.launcher.dialect.batch.commands;

import io.nightgrid.common.ShellQuoter;
import io.nightgrid.launcher.task.ByteText;
import io.nightgrid.launcher.task.CommandUsageException;
import io.nightgrid.launcher.task.GangHostNames;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.launcher.task.Task;
import io.nightgrid.launcher.task.TaskPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** LSF's {@code blaunch}. As with rsh, a shell reads the words of the command again. */
public record BlaunchCommand(GangHostNames names, TaskLayout layout) {
  private static final Pattern BLANKS = Pattern.compile("\\s+");

  /** Without a host, the command runs once for each of the job's slots. */
  public TaskPlan plan(List<String> arguments, ProcessContext caller)
      throws IOException, CommandUsageException {
    var words = new ArrayDeque<>(arguments);
    var hosts = new ArrayList<String>();
    boolean readsInput = true;
    while (!words.isEmpty() && words.getFirst().startsWith("-")) {
      String option = words.removeFirst();
      switch (option) {
        case "-n" -> readsInput = false;
        case "-z" -> hosts.addAll(split(next(words)));
        case "-u" -> hosts.addAll(split(readHostFile(next(words), caller)));
        case "-use-login-shell", "-no-shell" -> {}
        default ->
            throw new CommandUsageException(
                "Nightgrid's blaunch lacks the option %s. It takes -n, -u and -z."
                    .formatted(option));
      }
    }
    if (hosts.isEmpty()) {
      hosts.addAll(
          words.size() > 1 && names.isHost(words.getFirst())
              ? List.of(next(words))
              : layout.nodeOfEachTask());
    }
    String text =
        arguments.contains("-no-shell")
            ? ShellQuoter.join(List.copyOf(words))
            : String.join(" ", words);
    if (text.isEmpty()) {
      throw new CommandUsageException("Give a command to run.");
    }
    var tasks = new ArrayList<Task>();
    for (String host : hosts) {
      String numbered = "export LSF_PM_TASKID=" + (tasks.size() + 1) + "\n" + text;
      tasks.add(new Task(names.indexOf(host), numbered, false, caller));
    }
    return new TaskPlan(tasks, readsInput);
  }

  private static String readHostFile(String name, ProcessContext caller) throws IOException {
    return ByteText.read(
        Path.of(ByteText.decode(caller.directory())).resolve(ByteText.decode(name)));
  }

  private static List<String> split(String list) throws CommandUsageException {
    if (list.isBlank()) {
      throw new CommandUsageException("The list of hosts is empty. Name at least one.");
    }
    return BLANKS.splitAsStream(list.strip()).toList();
  }

  private static String next(Deque<String> words) throws CommandUsageException {
    if (words.isEmpty()) {
      throw new CommandUsageException("Give -z a list of hosts, and -u a file of them.");
    }
    return words.removeFirst();
  }
}
