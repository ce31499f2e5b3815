package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.agent.platform.linux.os.PathGlobs;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.io.IOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Senses the idle time of X servers. That is the only trace of input in xrdp, VNC and X2Go
 * sessions. Connections stay open, since a server resets itself when its last client leaves.
 */
public final class X11DisplaySensor extends HostSensor {
  private static final Logger LOG = LoggerFactory.getLogger(X11DisplaySensor.class);

  /** The time of one input is worked out afresh at each reading, and varies by less than this. */
  private static final Duration JITTER = Duration.ofMillis(100);

  private final PathGlobs sockets;
  private final PodActivityFilter pods;
  private final Map<Path, Display> displays = new ConcurrentHashMap<>();

  /** Sockets with no server of the owner's, by their time of creation. */
  private final Map<Path, FileTime> skipped = new HashMap<>();

  private Input reported = Input.NEVER;

  private record Display(X11Connection connection, long user) {}

  public X11DisplaySensor(List<Path> sockets, PodActivityFilter pods) {
    super("display", 10_000, 1000, 50);
    this.sockets = new PathGlobs(sockets);
    this.pods = pods;
  }

  @Override
  public Input read() throws IOException {
    List<Path> present = sockets.list();
    skipped.keySet().retainAll(present);
    for (Path socket : present) {
      if (!displays.containsKey(socket)) {
        discover(socket);
      }
    }
    Input input = Input.NEVER;
    for (Map.Entry<Path, Display> entry : displays.entrySet()) {
      input = input.merge(lastInput(entry.getKey(), entry.getValue()));
    }
    if (differ(input.latest(), reported.latest())
        || differ(input.inSession(), reported.inSession())) {
      reported = input;
    }
    return reported;
  }

  @Override
  public void close() {
    displays.keySet().forEach(this::drop);
  }

  private static boolean differ(Instant one, Instant other) {
    return Duration.between(one, other).abs().compareTo(JITTER) > 0;
  }

  private Input lastInput(Path socket, Display display) throws IOException {
    try {
      Duration idle = display.connection().idleTime();
      return Input.by(display.user(), Instant.now().minus(idle));
    } catch (ProtocolException e) {
      drop(socket);
      throw unusable(socket, String.valueOf(e.getMessage()));
    } catch (IOException endedOrReset) {
      drop(socket);
      return Input.anonymous(Instant.now());
    }
  }

  private void discover(Path socket) throws IOException {
    try {
      FileTime created = Files.getLastModifiedTime(socket);
      if (!created.equals(skipped.get(socket)) && !connect(socket)) {
        skipped.put(socket, created);
      }
    } catch (NoSuchFileException | ConnectException e) {
      LOG.debug("No server listens at {}", socket, e);
    }
  }

  /** Returns false if the socket has no server that the agent should watch. */
  private boolean connect(Path socket) throws IOException {
    List<X11ServerProcess> servers = X11ServerProcess.behind(socket, pods);
    String problem = "its authority file can't be read";
    for (X11ServerProcess server : servers) {
      for (byte[] cookie : cookiesOf(server)) {
        try {
          X11Connection connection = X11Connection.open(socket, cookie);
          displays.put(socket, new Display(connection, ProcfsReader.ownerOf(socket)));
          return true;
        } catch (ProtocolException e) {
          problem = String.valueOf(e.getMessage());
        }
      }
    }
    if (servers.isEmpty()) {
      return false;
    }
    throw unusable(socket, problem);
  }

  /** The reason stays in the log, since the file's name may hold the user's. */
  private static List<byte[]> cookiesOf(X11ServerProcess server) {
    try {
      return server.cookies();
    } catch (IOException e) {
      LOG.debug("The authority file of X server {} can't be read", server.pid(), e);
      return List.of();
    }
  }

  private static IOException unusable(Path socket, String why) {
    return new IOException(
        "the X server at %s can't be asked, as %s. Run the agent as root, or set sensing.displays"
            .formatted(socket, why));
  }

  private void drop(Path socket) {
    Display display = displays.remove(socket);
    try {
      if (display != null) {
        display.connection().close();
      }
    } catch (IOException e) {
      LOG.debug("{} can't be closed", socket, e);
    }
  }
}
