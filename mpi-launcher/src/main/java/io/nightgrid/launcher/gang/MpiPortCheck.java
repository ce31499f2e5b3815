package io.nightgrid.launcher.gang;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.rundirectory.DamagedCheckpointException;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * One host's part in proving that all hosts reach each other on MPI's ports. Behind a firewall MPI
 * itself hangs without naming a host. Other requests are passed on.
 */
final class MpiPortCheck implements GangRequestHandler {
  private static final int CONNECT_MILLIS = 5000;

  /** Besides one for each rank: for MPI's daemon, and for {@code mpirun}. */
  private static final int EXTRA_PORTS = 2;

  private final GangOrder gang;
  private final int host;
  private final GangRequestHandler next;
  private final List<ServerSocket> listeners = new CopyOnWriteArrayList<>();

  MpiPortCheck(GangOrder gang, int host, GangRequestHandler next) {
    this.gang = gang;
    this.host = host;
    this.next = next;
  }

  @Override
  public GangMessage handle(GangMessage request)
      throws IOException, JobSetupException, DamagedCheckpointException, InterruptedException {
    if (request instanceof GangMessage.Listen) {
      return listen();
    } else if (request instanceof GangMessage.Dial dial) {
      dial(dial.hosts());
    } else if (request instanceof GangMessage.StopListening) {
      for (ServerSocket listener : listeners) {
        listener.close();
      }
    } else {
      return next.handle(request);
    }
    return new GangMessage.Done();
  }

  /** The kernel completes a connection by itself, so a busy launcher can't fail the check. */
  private GangMessage.Listening listen() throws IOException {
    GangOrder.Member self = gang.members().get(host);
    for (int port : portsToTry(self)) {
      listeners.add(
          new ServerSocket(port, gang.members().size(), InetAddress.getByName(self.address())));
    }
    return new GangMessage.Listening(
        self.address(), listeners.stream().map(ServerSocket::getLocalPort).toList());
  }

  /** Both ends of the range, to find a firewall that opens only a part of it. */
  private List<Integer> portsToTry(GangOrder.Member self) throws IOException {
    GangOrder.PortRange range = gang.mpiPorts();
    if (range == null) {
      return List.of(0);
    }
    var free = new FreePortFinder(range, self.address());
    return List.of(free.lowest(self.ranks() + EXTRA_PORTS).get(0), free.highest());
  }

  private void dial(List<GangMessage.Listening> hosts) throws IOException {
    var calls = new ArrayList<CompletableFuture<Optional<String>>>();
    for (int other = 0; other < hosts.size(); other++) {
      String node = gang.members().get(other).node();
      GangMessage.Listening peer = hosts.get(other);
      if (other != host) {
        calls.add(DaemonThreads.call("dial", () -> faultOf(node, peer)));
      }
    }
    List<String> faults = calls.stream().flatMap(call -> call.join().stream()).toList();
    if (!faults.isEmpty()) {
      GangOrder.PortRange range = gang.mpiPorts();
      String ports =
          range == null
              ? "every TCP port"
              : "TCP ports %d-%d".formatted(range.first(), range.last());
      throw new IOException(
          "MPI can't reach %s. Have the firewalls let the hosts reach each other on %s."
              .formatted(String.join(", nor ", faults), ports));
    }
  }

  private static Optional<String> faultOf(String node, GangMessage.Listening peer) {
    for (int port : peer.ports()) {
      try (var socket = new Socket()) {
        // A reset leaves nothing behind that would keep MPI from the port.
        socket.setSoLinger(true, 0);
        socket.connect(new InetSocketAddress(peer.address(), port), CONNECT_MILLIS);
      } catch (IOException e) {
        return Optional.of(
            "%s on port %d of %s (%s)"
                .formatted(node, port, peer.address(), FileSystemUtil.describe(e)));
      }
    }
    return Optional.empty();
  }
}
