package io.nightgrid.launcher.mpi;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;

/**
 * Finds the interface that MPI should use. A desktop has others that reach no peer: VPNs and
 * bridges.
 */
final class NetworkInterfaceFinder {
  private NetworkInterfaceFinder() {}

  /** Returns the name of the interface that has this address. */
  static String interfaceOf(String address) throws IOException {
    InetAddress own = InetAddress.getByName(address);
    // Loopback answers to a whole network, and lists only one address of it.
    NetworkInterface found =
        NetworkInterface.getByInetAddress(
            own.isLoopbackAddress() ? InetAddress.getLoopbackAddress() : own);
    if (found == null) {
      throw new IOException(
          "No network interface has the address %s, which the Node reports.".formatted(address));
    }
    return found.getName();
  }
}
