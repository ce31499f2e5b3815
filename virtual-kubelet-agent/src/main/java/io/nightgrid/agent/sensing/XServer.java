package io.nightgrid.agent.sensing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.nightgrid.agent.host.Procfs;
import io.nightgrid.agent.host.Tools;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The process of an X server, such as Xorg on a seat or under xrdp, or Xvnc. */
record XServer(long pid, long user, List<String> arguments) {

  /**
   * Returns the servers that may be behind a socket. Xwayland is left out: it sees only the input
   * of its own windows, and connecting would start it or keep it alive.
   */
  static List<XServer> behind(Path socket, OwnWork ownWork) throws IOException {
    String display = ":" + String.valueOf(socket.getFileName()).substring(1);
    long socketUser = Procfs.ownerOf(socket);
    var servers = new ArrayList<XServer>();
    for (long pid : Procfs.pids()) {
      String name = Procfs.stat(pid).map(Procfs.Stat::name).orElse("");
      if (name.startsWith("X") && !name.equals("Xwayland") && !ownWork.ownsProcess(pid)) {
        describe(pid)
            .filter(server -> server.mayServe(display, socketUser))
            .ifPresent(servers::add);
      }
    }
    return servers;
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
    var words = new ArrayList<String>();
    if (Procfs.ownUser() == 0) {
      Object group = Files.getAttribute(process, "unix:gid");
      words.addAll(List.of("setpriv", "--reuid=" + user, "--regid=" + group, "--clear-groups"));
    }
    Path whole =
        file.isAbsolute() ? file : Files.readSymbolicLink(process.resolve("cwd")).resolve(file);
    words.addAll(List.of("timeout", "10", "head", "--bytes=65536", whole.toString()));
    return cookiesIn(Tools.output(Tools.command(words)));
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
      if (kind.equals(XConnection.COOKIE_KIND)) {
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

  private static Optional<XServer> describe(long pid) throws IOException {
    try {
      long user = Procfs.ownerOf(Path.of("/proc/" + pid));
      return Optional.of(new XServer(pid, user, Procfs.commandLine(pid)));
    } catch (NoSuchFileException ended) {
      return Optional.empty();
    }
  }
}
