package io.nightgrid.launcher.gang;

import io.nightgrid.protocol.order.GangOrder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;

/** Finds the interface for MPI. A desktop has others that reach no peer: VPNs and bridges. */
public final class GangInterface {
  private GangInterface() {}

  /** Returns the name of this host's interface that has its address in the gang. */
  public static String nameOn(GangOrder.Member self) throws IOException {
    InetAddress own = InetAddress.getByName(self.address());
    // Loopback answers to a whole network, and lists only one address of it.
    InetAddress listed = own.isLoopbackAddress() ? InetAddress.getLoopbackAddress() : own;
    NetworkInterface found = NetworkInterface.getByInetAddress(listed);
    if (found == null) {
      throw new IOException(
          "No network interface has the address %s, which the Node reports."
              .formatted(self.address()));
    }
    return found.getName();
  }
}
