package io.nightgrid.launcher.gang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** A connection within the gang: one line of JSON for each message, and a heartbeat. */
final class GangConnection {
  private static final int VERSION = 1;
  private static final int HEARTBEATS_PER_TIMEOUT = 15;
  private static final Envelope HEARTBEAT = new Envelope(VERSION, 0, new GangMessage.Heartbeat());

  private final Socket socket;
  private final Duration heartbeatTimeout;
  private final BufferedReader in;
  private final BlockingQueue<Envelope> outbox = new LinkedBlockingQueue<>();

  /** The other end counts as lost once it has sent nothing for {@code heartbeatTimeout}. */
  GangConnection(Socket socket, Duration heartbeatTimeout) throws IOException {
    this.socket = socket;
    this.heartbeatTimeout = heartbeatTimeout;
    socket.setSoTimeout(Math.toIntExact(heartbeatTimeout.toMillis()));
    socket.setTcpNoDelay(true);
    this.in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }

  static Envelope parse(String line) throws WireFormatException {
    return VersionedJson.read(line, Envelope.class, VERSION);
  }

  String readLine() throws IOException {
    String line = in.readLine();
    if (line == null) {
      throw new IOException("the connection closed");
    }
    return line;
  }

  void writeLine(String line) throws IOException {
    socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
  }

  /** Queues a message. It never blocks, even if the other end has frozen. */
  void send(long id, GangMessage message) {
    outbox.add(new Envelope(VERSION, id, message));
  }

  /** Passes messages both ways until the other end is lost, and then says how it was lost. */
  String exchangeUntilLost(Consumer<Envelope> receiver) {
    Thread writer = DaemonThreads.start("link-writer", this::drainOutbox);
    try {
      while (true) {
        receiver.accept(parse(readLine()));
      }
    } catch (SocketTimeoutException e) {
      return "it was silent for " + heartbeatTimeout.toSeconds() + " s";
    } catch (IOException e) {
      return "its connection closed";
    } catch (WireFormatException e) {
      return "it was not understood. " + e.getMessage();
    } finally {
      writer.interrupt();
    }
  }

  private void drainOutbox() {
    try {
      while (true) {
        Envelope next =
            outbox.poll(heartbeatTimeout.toMillis() / HEARTBEATS_PER_TIMEOUT, MILLISECONDS);
        writeLine(VersionedJson.write(next == null ? HEARTBEAT : next));
      }
    } catch (IOException | InterruptedException ended) {
      // The reader finds the same fault, and reports it.
      outbox.clear();
    }
  }

  /** A message on the wire. The id pairs a request with its answer, and is 0 otherwise. */
  record Envelope(int version, long id, GangMessage message) {}
}
