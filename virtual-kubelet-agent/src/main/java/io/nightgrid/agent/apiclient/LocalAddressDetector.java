package io.nightgrid.agent.apiclient;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;

/** Finds this host's address. */
public final class LocalAddressDetector {
  private static final int ANY_PORT = 443;

  private LocalAddressDetector() {}

  /** Returns the address from which the kernel would reach the server. No packet is sent to it. */
  public static String toward(URI server) throws IOException {
    try (var socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(InetAddress.getByName(server.getHost()), ANY_PORT));
      // Made again from its bytes, an IPv6 address loses its interface's name.
      return InetAddress.getByAddress(socket.getLocalAddress().getAddress()).getHostAddress();
    }
  }
}
