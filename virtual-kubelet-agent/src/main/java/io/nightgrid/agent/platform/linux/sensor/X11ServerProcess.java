package io.nightgrid.agent.platform.linux.sensor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The process of an X server, such as Xorg on a seat or under xrdp, Xvnc or X2Go's. */
record X11ServerProcess(long pid, long user, List<String> arguments) {
  /** X2Go's server is nxagent, run under another name. All other servers' names start with X. */
  private static final Set<String> NX_SERVERS = Set.of("x2goagent", "nxagent");

  /**
   * Returns the servers that may be behind a socket. Xwayland is left out: it sees only the input
   * of its own windows, and connecting would start it or keep it alive.
   */
  static List<X11ServerProcess> behind(Path socket, PodActivityFilter pods) throws IOException {
    String display = ":" + String.valueOf(socket.getFileName()).substring(1);
    long socketUser = ProcfsReader.ownerOf(socket);
    var servers = new ArrayList<X11ServerProcess>();
    for (long pid : ProcfsReader.pids()) {
      String name = ProcfsReader.stat(pid).map(ProcfsReader.Stat::name).orElse("");
      boolean server = name.startsWith("X") || NX_SERVERS.contains(name);
      if (server && !name.equals("Xwayland") && !pods.ownsProcess(pid)) {
        try {
          long user = ProcfsReader.ownerOf(Path.of("/proc/" + pid));
          servers.add(new X11ServerProcess(pid, user, ProcfsReader.commandLine(pid)));
        } catch (NoSuchFileException ended) {
          // It serves no display any more.
        }
      }
    }
    return servers.stream().filter(server -> server.mayServe(display, socketUser)).toList();
  }

  /**
   * Returns the cookies in the server's own authority file, or an empty one if it has no such file.
   * The file is read as the server's user, so naming one gains nothing, and NFS homes work.
   */
  List<byte[]> cookies() throws IOException {
    int option = arguments.indexOf("-auth");
    if (option < 0 || option + 1 == arguments.size()) {
      return List.of(new byte[0]);
    }
    Path process = Path.of("/proc/" + pid);
    Path file = Path.of(arguments.get(option + 1));
    var argv = new ArrayList<String>();
    if (ProcfsReader.ownUser() == 0) {
      Object group = Files.getAttribute(process, "unix:gid");
      argv.addAll(List.of("setpriv", "--reuid=" + user, "--regid=" + group, "--clear-groups"));
    }
    Path whole =
        file.isAbsolute() ? file : Files.readSymbolicLink(process.resolve("cwd")).resolve(file);
    argv.addAll(List.of("timeout", "10", "head", "--bytes=65536", whole.toString()));
    return cookiesIn(SystemCommandRunner.output(SystemCommandRunner.command(argv)));
  }

  /** Each entry is a family, then address, display, kind and secret, each after its length. */
  private static List<byte[]> cookiesIn(byte[] authority) throws IOException {
    var cookies = new ArrayList<byte[]>();
    var in = new DataInputStream(new ByteArrayInputStream(authority));
    while (in.available() > 0) {
      in.readShort();
      in.skipNBytes(in.readUnsignedShort());
      in.skipNBytes(in.readUnsignedShort());
      var kind = new String(in.readNBytes(in.readUnsignedShort()), US_ASCII);
      byte[] secret = in.readNBytes(in.readUnsignedShort());
      if (kind.equals(X11Connection.COOKIE_KIND)) {
        cookies.add(secret);
      }
    }
    cookies.add(new byte[0]);
    return cookies;
  }

  /** A server that picks its own display names none. No user's socket gets another's cookie. */
  private boolean mayServe(String display, long socketUser) {
    if (arguments.contains(display)) {
      return socketUser == user || socketUser == 0;
    }
    return socketUser == user && arguments.stream().noneMatch(word -> word.matches(":\\d+"));
  }
}
