package io.nightgrid.agent.platform.linux.systemd;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * systemd's login manager, reached through systemd's own tools. They cost a process for each call,
 * but no memory between calls, and unlike Java they can hold the descriptor of an inhibitor lock.
 */
public record LogindClient(Path busSocket) {
  private static final String SERVICE = "org.freedesktop.login1";
  private static final String MANAGER_PATH = "/org/freedesktop/login1";
  private static final Pattern SESSION_PATH =
      Pattern.compile("\"(" + MANAGER_PATH + "/session/\\w+)\"");

  /** What logind has been told to do, and has not finished. */
  public record Preparing(boolean forSleep, boolean forShutdown) {}

  /**
   * Somebody's session.
   *
   * @param type such as "tty", "x11" or "wayland"
   * @param idle what the session's desktop says of itself
   * @param idleChanged the epoch if the desktop has never said anything
   */
  public record Session(
      String type, boolean hasSeat, Instant began, boolean idle, Instant idleChanged) {}

  public boolean isPresent() {
    return Files.exists(busSocket);
  }

  /** Leaves out login screens, cron jobs, and what lingers after a logout. */
  public List<Session> sessions() throws IOException {
    var sessions = new ArrayList<Session>();
    List<String> listed = listSessions();
    for (String path : listed) {
      try {
        session(path).ifPresent(sessions::add);
      } catch (IOException e) {
        // The session may have ended since it was listed.
        if (listSessions().equals(listed)) {
          throw e;
        }
        return sessions();
      }
    }
    return sessions;
  }

  public Preparing preparing() throws IOException {
    List<String> values =
        properties(MANAGER_PATH, "Manager", "PreparingForSleep", "PreparingForShutdown");
    return new Preparing(Boolean.parseBoolean(values.get(0)), Boolean.parseBoolean(values.get(1)));
  }

  /**
   * Starts a process that prints something at each of logind's signals. It needs root. Should it
   * outlive the agent, the next signal ends it.
   */
  public Process monitor() throws IOException {
    String match = "--match=type='signal',path_namespace='" + MANAGER_PATH + "'";
    return onBus(List.of("busctl", match, "monitor"))
        .redirectErrorStream(false)
        .redirectError(Redirect.DISCARD)
        .start();
  }

  /** Starts a process that holds an inhibitor lock until its input closes. */
  public Process inhibit(String what, String mode, String why) throws IOException {
    var argv = new ArrayList<>(List.of("systemd-inhibit", "--what=" + what, "--mode=" + mode));
    argv.addAll(List.of("--who=Nightgrid", "--why=" + why, "cat"));
    return onBus(argv).redirectOutput(Redirect.DISCARD).start();
  }

  private List<String> listSessions() throws IOException {
    String listed = busctl("call", List.of(MANAGER_PATH, SERVICE + ".Manager", "ListSessions"));
    return SESSION_PATH.matcher(listed).results().map(path -> path.group(1)).toList();
  }

  private Optional<Session> session(String path) throws IOException {
    Iterator<String> values =
        properties(
                path,
                "Session",
                "Class",
                "State",
                "Type",
                "Seat",
                "Timestamp",
                "IdleHint",
                "LockedHint",
                "IdleSinceHint")
            .iterator();
    if (!values.next().startsWith("user") || values.next().equals("closing")) {
      return Optional.empty();
    }
    String type = values.next();
    boolean hasSeat = !values.next().isEmpty();
    Instant began = instant(values.next());
    boolean idle = Boolean.parseBoolean(values.next());
    boolean locked = Boolean.parseBoolean(values.next());
    return Optional.of(new Session(type, hasSeat, began, idle || locked, instant(values.next())));
  }

  private static Instant instant(String micros) {
    return Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS);
  }

  /**
   * Returns the first word of each property's value. busctl prints a line for each, with the type
   * and then the value. It has no JSON before systemd 240.
   */
  private List<String> properties(String path, String kind, String... names) throws IOException {
    var arguments = new ArrayList<>(List.of(path, SERVICE + "." + kind));
    arguments.addAll(List.of(names));
    List<String> lines = busctl("get-property", arguments).lines().toList();
    if (lines.size() != names.length) {
      throw new IOException(
          "busctl gave %d lines for %d properties".formatted(lines.size(), names.length));
    }
    return lines.stream().map(line -> line.split(" ", 3)[1].replace("\"", "")).toList();
  }

  private String busctl(String verb, List<String> arguments) throws IOException {
    var argv = new ArrayList<>(List.of("busctl", "--timeout=10", verb, SERVICE));
    argv.addAll(arguments);
    return new String(SystemCommandRunner.output(onBus(argv)), UTF_8);
  }

  private ProcessBuilder onBus(List<String> argv) {
    ProcessBuilder builder = SystemCommandRunner.command(argv);
    String escaped = HexFormat.of().withPrefix("%").formatHex(busSocket.toString().getBytes(UTF_8));
    builder.environment().put("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=" + escaped);
    return builder;
  }
}
