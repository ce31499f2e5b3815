package io.nightgrid.agent.owner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static jdk.net.ExtendedSocketOptions.SO_PEERCRED;

import io.nightgrid.common.DaemonThreads;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The socket behind {@code nightgrid-desktop}. A client sends its arguments and ends its output.
 * The answer is an exit code on a line of its own, then the text to show.
 */
public final class OwnerSocketServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OwnerSocketServer.class);
  private static final int MAX_REQUEST_BYTES = 256;
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(2);

  private final Path path;
  private final OwnerCommandHandler handler;
  private final ServerSocketChannel server;

  public OwnerSocketServer(Path path, OwnerCommandHandler handler) throws IOException {
    this.path = path;
    this.handler = handler;
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      prepareSocketPath(path);
      server.bind(UnixDomainSocketAddress.of(path));
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-rw-rw-"));
    } catch (IOException e) {
      server.close();
      throw new IOException(
          "No socket can be made at %s (%s). Set owner.socket to a short path, or to none."
              .formatted(path, e),
          e);
    }
  }

  public void start() {
    DaemonThreads.start("owner", this::serve);
  }

  @Override
  public void close() throws IOException {
    server.close();
    Files.deleteIfExists(path);
  }

  /** Removes the socket of an agent that was killed, and nothing else. */
  private static void prepareSocketPath(Path path) throws IOException {
    Path folder = Objects.requireNonNull(path.getParent());
    if (Files.notExists(folder)) {
      Files.setPosixFilePermissions(
          Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    if (Files.exists(path, NOFOLLOW_LINKS)
        && Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS).isOther()
        && !isServed(path)) {
      Files.delete(path);
    }
  }

  private static boolean isServed(Path path) {
    try (SocketChannel probe = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      return probe.isConnected();
    } catch (IOException refused) {
      return false;
    }
  }

  private void serve() {
    while (server.isOpen()) {
      try (SocketChannel client = server.accept()) {
        client.write(UTF_8.encode(answer(client)));
      } catch (IOException e) {
        LOG.debug("An owner's request broke off", e);
      }
    }
  }

  private String answer(SocketChannel client) throws IOException {
    try {
      String request = readRequest(client);
      return "0\n" + handler.handle(request, client.getOption(SO_PEERCRED).user());
    } catch (IllegalArgumentException e) {
      return "2\n" + e.getMessage() + "\n";
    }
  }

  /** A silent client holds up the next one only briefly. */
  private static String readRequest(SocketChannel client) throws IOException {
    var request = ByteBuffer.allocate(MAX_REQUEST_BYTES);
    long deadline = System.nanoTime() + REQUEST_TIMEOUT.toNanos();
    try (Selector selector = Selector.open()) {
      client.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      while (client.read(request) >= 0) {
        if (!request.hasRemaining() || System.nanoTime() - deadline > 0) {
          throw new IllegalArgumentException("The request is too long, or did not end.");
        }
        selector.select(ready -> {}, 100);
      }
    }
    return UTF_8.decode(request.flip()).toString();
  }
}
