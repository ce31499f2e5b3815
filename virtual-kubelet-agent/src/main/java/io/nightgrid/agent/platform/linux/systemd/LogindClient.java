package io.nightgrid.agent.platform.linux.systemd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * systemd's login manager, reached through systemd's own tools. They cost a process for each call,
 * but no memory between calls, and unlike Java they can hold the descriptor of an inhibitor lock.
 */
public record LogindClient(Path busSocket) {
  private static final String SERVICE = "org.freedesktop.login1";
  private static final String MANAGER_PATH = "/org/freedesktop/login1";
  private static final String PROPERTIES = "org.freedesktop.DBus.Properties";
  private static final ObjectMapper JSON = new ObjectMapper();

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
    JsonNode listed = listSessions();
    for (JsonNode row : listed) {
      try {
        String path = row.path(4).asText();
        JsonNode all =
            busctl("call", path, PROPERTIES, "GetAll", "s", SERVICE + ".Session").path(0);
        if (value(all, "Class").asText().startsWith("user")
            && !value(all, "State").asText().equals("closing")) {
          sessions.add(session(all));
        }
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

  public boolean isShuttingDown() throws IOException {
    return busctl("get-property", MANAGER_PATH, SERVICE + ".Manager", "PreparingForShutdown")
        .asBoolean();
  }

  /** Starts a process that prints something at each of logind's signals. It needs root. */
  public Process monitor() throws IOException {
    String match = "--match=type='signal',path_namespace='" + MANAGER_PATH + "'";
    var argv =
        List.of("setpriv", "--pdeathsig", "KILL", "busctl", "--json=short", match, "monitor");
    return onBus(argv).start();
  }

  /** Starts a process that holds an inhibitor lock until its input closes. */
  public Process inhibit(String what, String mode, String why) throws IOException {
    var argv = new ArrayList<>(List.of("systemd-inhibit", "--what=" + what, "--mode=" + mode));
    argv.addAll(List.of("--who=Nightgrid", "--why=" + why, "cat"));
    return onBus(argv).redirectOutput(Redirect.DISCARD).start();
  }

  private JsonNode listSessions() throws IOException {
    return busctl("call", MANAGER_PATH, SERVICE + ".Manager", "ListSessions").path(0);
  }

  private static Session session(JsonNode all) {
    return new Session(
        value(all, "Type").asText(),
        !value(all, "Seat").path(0).asText().isEmpty(),
        Instant.EPOCH.plus(value(all, "Timestamp").asLong(), ChronoUnit.MICROS),
        value(all, "IdleHint").asBoolean() || value(all, "LockedHint").asBoolean(),
        Instant.EPOCH.plus(value(all, "IdleSinceHint").asLong(), ChronoUnit.MICROS));
  }

  private static JsonNode value(JsonNode properties, String name) {
    return properties.path(name).path("data");
  }

  private JsonNode busctl(String verb, String... arguments) throws IOException {
    var argv = new ArrayList<>(List.of("busctl", "--json=short", "--timeout=10", verb, SERVICE));
    argv.addAll(List.of(arguments));
    return JSON.readTree(SystemCommandRunner.output(onBus(argv))).path("data");
  }

  private ProcessBuilder onBus(List<String> argv) {
    ProcessBuilder builder = SystemCommandRunner.command(argv);
    String escaped = HexFormat.of().withPrefix("%").formatHex(busSocket.toString().getBytes(UTF_8));
    builder.environment().put("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=" + escaped);
    return builder;
  }
}
