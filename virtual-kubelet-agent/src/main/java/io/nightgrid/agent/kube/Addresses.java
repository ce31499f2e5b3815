package io.nightgrid.agent.kube;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Finds this host's address. */
final class Addresses {
  private static final int ANY_PORT = 443;

  private Addresses() {}

  /** Returns the address from which the kernel would reach the server. No packet is sent to it. */
  static String toward(URI server) throws IOException {
    try (var socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(InetAddress.getByName(server.getHost()), ANY_PORT));
      // Made again from its bytes, an IPv6 address loses its interface's name.
      return InetAddress.getByAddress(socket.getLocalAddress().getAddress()).getHostAddress();
    }
  }
}
