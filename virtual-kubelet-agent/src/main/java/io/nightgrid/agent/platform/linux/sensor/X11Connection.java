package io.nightgrid.agent.platform.linux.sensor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A client of an X server that can ask one thing: how long ago the last input was. It selects no
 * events, so it never learns of a key or a window.
 */
final class X11Connection implements AutoCloseable {
  static final String COOKIE_KIND = "MIT-MAGIC-COOKIE-1";

  private static final String EXTENSION = "MIT-SCREEN-SAVER";
  private static final byte QUERY_EXTENSION = 98;
  private static final byte QUERY_INFO = 1;
  private static final byte SUCCESS = 1;

  private final SocketChannel channel;
  private int rootWindow;
  private byte extension;

  private X11Connection(SocketChannel channel) {
    this.channel = channel;
  }

  /** Throws a {@link ProtocolException} if a server is there, but won't serve. */
  static X11Connection open(Path socket, byte[] cookie) throws IOException {
    var connection = new X11Connection(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    try {
      connection.handshake(cookie);
      connection.findExtension();
      return connection;
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  Duration idleTime() throws IOException {
    var request = ByteBuffer.allocate(8).put(extension).put(QUERY_INFO).putShort((short) 2);
    ByteBuffer reply = roundTrip(request.putInt(rootWindow));
    return Duration.ofMillis(Integer.toUnsignedLong(reply.getInt(16)));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void handshake(byte[] cookie) throws IOException {
    byte[] kind = (cookie.length == 0 ? "" : COOKIE_KIND).getBytes(US_ASCII);
    var hello = ByteBuffer.allocate(12 + padded(kind.length) + padded(cookie.length));
    // Big-endian, protocol 11.0.
    hello.put(0, (byte) 'B').putShort(2, (short) 11);
    hello.putShort(6, (short) kind.length).putShort(8, (short) cookie.length);
    channel.write(hello.put(12, kind).put(12 + padded(kind.length), cookie));

    ByteBuffer head = read(8);
    if (head.get(0) != SUCCESS) {
      throw new ProtocolException("it refuses the agent");
    }
    ByteBuffer setup = read(4 * head.getChar(6));
    int vendorBytes = padded(setup.getChar(16));
    int formatBytes = 8 * Byte.toUnsignedInt(setup.get(21));
    rootWindow = setup.getInt(32 + vendorBytes + formatBytes);
  }

  private void findExtension() throws IOException {
    byte[] name = EXTENSION.getBytes(US_ASCII);
    var request = ByteBuffer.allocate(8 + padded(name.length));
    request.put(0, QUERY_EXTENSION).putShort(2, (short) (request.capacity() / 4));
    ByteBuffer reply = roundTrip(request.putShort(4, (short) name.length).put(8, name));
    if (reply.get(8) == 0) {
      throw new ProtocolException("it lacks the extension " + EXTENSION);
    }
    extension = reply.get(9);
  }

  private ByteBuffer roundTrip(ByteBuffer request) throws IOException {
    channel.write(request.clear());
    while (true) {
      // Every client is told when the keyboard's layout changes. That is skipped here.
      ByteBuffer message = read(32);
      if (message.get(0) == SUCCESS) {
        return message;
      } else if (message.get(0) == 0) {
        throw new ProtocolException("it answers with error " + message.get(1));
      }
    }
  }

  private ByteBuffer read(int length) throws IOException {
    var bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes) < 0) {
        throw new EOFException();
      }
    }
    return bytes;
  }

  private static int padded(int length) {
    return (length + 3) & ~3;
  }
}
