package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a person's processes from the system's, and finds those of remote sessions. */
final class ProcessClassifier {
  private static final Pattern USER_SLICE = Pattern.compile(":/user\\.slice/user-(\\d+)\\.slice/");
  private static final Pattern SYSTEM_SLICE = Pattern.compile(":/(system|machine)\\.slice/");

  /** Since OpenSSH 9.8, a connection is served by a program of its own. */
  private static final Set<String> SSH_SERVERS = Set.of("sshd", "sshd-session");

  private ProcessClassifier() {}

  /**
   * Says whether a process works for a person. Its slice decides before its user does: what runs
   * under sudo is still the person's, and a service with an account from the directory is not.
   *
   * @param cgroups the text of {@code /proc/PID/cgroup}
   */
  static boolean worksForPerson(String cgroups, long user) {
    Matcher session = USER_SLICE.matcher(cgroups);
    if (session.find()) {
      return Input.isPerson(Long.parseLong(session.group(1)));
    }
    return Input.isPerson(user) && !SYSTEM_SLICE.matcher(cgroups).find();
  }

  /**
   * Says whether the process is a person's ssh command or file transfer with no terminal. sshd
   * starts it from a process that has taken on that person's id, with or without PAM and logind.
   */
  static boolean isSshCommand(ProcfsReader.Stat process, ProcfsReader.Stat parent) {
    return process.terminal() == 0
        && SSH_SERVERS.contains(parent.name())
        && Input.isPerson(ProcfsReader.user(parent.pid()));
  }

  /**
   * Says whether the process serves a NoMachine client. Its X server is built in and can't be asked
   * for an idle time. An {@code nxnode.bin} without {@code -H} runs even when nobody is connected.
   */
  static boolean servesNoMachineClient(String name, List<String> commandLine) {
    return name.equals("nxcodec.bin")
        || (name.equals("nxnode.bin") && (String.join(" ", commandLine) + " ").contains(" -H "));
  }
}
