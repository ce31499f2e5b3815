package io.nightgrid.launcher.gang;

import io.nightgrid.protocol.order.GangOrder;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the ports in MPI's range on which nothing listens. Other gangs may share the host. */
public record FreePortFinder(GangOrder.PortRange range, String address) {
  public List<Integer> lowest(int count) throws IOException {
    return find(count, IntStream.rangeClosed(range.first(), range.last()));
  }

  int highest() throws IOException {
    return find(1, IntStream.iterate(range.last(), p -> p >= range.first(), p -> p - 1)).get(0);
  }

  /**
   * Returns a port that a program can bind on every address without SO_REUSEADDR, which rules out
   * those of connections that ended within the last minute. The port is from the upper half,
   * because ranks fill the range from below. It is random, because another gang may be choosing
   * just now.
   */
  public static int anyUnused(GangOrder.PortRange range, Set<Integer> promised) throws IOException {
    var upperHalf = IntStream.rangeClosed((range.first() + range.last()) / 2, range.last());
    var candidates = new ArrayList<>(upperHalf.boxed().toList());
    candidates.removeAll(promised);
    Collections.shuffle(candidates);
    for (int port : candidates) {
      if (isUnused(port)) {
        return port;
      }
    }
    throw new IOException(
        "The upper half of the ports %d-%d is in use. Widen the range of MPI ports."
            .formatted(range.first(), range.last()));
  }

  private static boolean isUnused(int port) throws IOException {
    try (var probe = new Socket()) {
      probe.setReuseAddress(false);
      probe.bind(new InetSocketAddress(port));
      return true;
    } catch (BindException taken) {
      return false;
    }
  }

  private List<Integer> find(int count, IntStream candidates) throws IOException {
    var free = new ArrayList<Integer>();
    for (int port : candidates.toArray()) {
      if (free.size() < count && isFree(port)) {
        free.add(port);
      }
    }
    if (free.size() < count) {
      throw new IOException(
          "MPI needs %d free ports, and %d-%d has %d. Widen the range of MPI ports."
              .formatted(count, range.first(), range.last(), free.size()));
    }
    return free;
  }

  private boolean isFree(int port) throws IOException {
    try {
      new ServerSocket(port, 1, InetAddress.getByName(address)).close();
      return true;
    } catch (BindException taken) {
      return false;
    }
  }
}
