package io.nightgrid.protocol.enrollment;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A range of IPv4 or IPv6 addresses. */
public record CidrRange(InetAddress base, int prefixLength) {
  private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";

  /** Admits only what Java takes for a literal, so that no name is ever looked up. */
  private static final Pattern CIDR =
      Pattern.compile(
          "(" + OCTET + "(?:\\." + OCTET + "){3}|[0-9a-fA-F]*:[0-9a-fA-F:]+)/(\\d{1,3})");

  /** Reads a range such as {@code 10.20.0.0/16}, or throws an {@link IllegalArgumentException}. */
  public static CidrRange parse(String text) {
    String problem = "\"%s\" is not a network. Write it like 10.20.0.0/16.".formatted(text);
    Matcher parts = CIDR.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(problem);
    }
    try {
      var network =
          new CidrRange(InetAddress.getByName(parts.group(1)), Integer.parseInt(parts.group(2)));
      if (network.hostBits() < 0) {
        throw new IllegalArgumentException(problem);
      }
      return network;
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(problem, e);
    }
  }

  /** Reads an IP address. A host's name gives nothing, and isn't looked up. */
  public static Optional<InetAddress> parseAddress(String text) {
    try {
      return Optional.of(parse(text + "/0").base());
    } catch (IllegalArgumentException noAddress) {
      return Optional.empty();
    }
  }

  public boolean contains(InetAddress address) {
    return address.getAddress().length == base.getAddress().length
        && prefixOf(address).equals(prefixOf(base));
  }

  private BigInteger prefixOf(InetAddress address) {
    return new BigInteger(1, address.getAddress()).shiftRight(hostBits());
  }

  private int hostBits() {
    return base.getAddress().length * Byte.SIZE - prefixLength;
  }
}
