package io.nightgrid.operator.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.order.GangCredentials;
import io.nightgrid.order.OrderKeys;
import io.nightgrid.report.Progress;
import io.nightgrid.wire.FormatException;
import io.nightgrid.wire.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.PrivateKey;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import org.junit.jupiter.api.Test;

class ProgressClientTest {
  private static final PrivateKey KEY = OrderKeys.generate().getPrivate();
  private static final Progress PROGRESS =
      new Progress(1, Progress.Stage.SOLVING, 12.5, null, null, null, "Speicher voll – später");

  @Test
  void leaderAnswersTheGreeting() throws Exception {
    assertThat(ask(1, Json.write(PROGRESS) + "\n")).isEqualTo(PROGRESS);
  }

  @Test
  void leaderOfAnotherAttemptIsNotBelieved() {
    assertThatThrownBy(() -> ask(2, Json.write(PROGRESS) + "\n")).isInstanceOf(IOException.class);
  }

  @Test
  void overlongAnswerIsRefused() {
    assertThatThrownBy(() -> ask(1, " ".repeat(20_000) + Json.write(PROGRESS)))
        .isInstanceOf(FormatException.class);
  }

  private static Progress ask(int leadersAttempt, String answer) throws Exception {
    SSLContext leader = GangCredentials.derive(KEY, "uid", leadersAttempt).tls();
    try (var server =
        (SSLServerSocket)
            leader
                .getServerSocketFactory()
                .createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.setNeedClientAuth(true);
      Runnable serve = () -> serve(server, answer);
      new Thread(serve).start();
      return new ProgressClient()
          .ask(
              GangCredentials.derive(KEY, "uid", 1).tls(),
              server.getInetAddress().getHostAddress(),
              server.getLocalPort());
    }
  }

  private static void serve(SSLServerSocket server, String answer) {
    try (Socket socket = server.accept()) {
      var in =
          new BufferedReader(
              new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
      if (Progress.GREETING.equals(in.readLine())) {
        socket.getOutputStream().write(answer.getBytes(StandardCharsets.UTF_8));
      }
    } catch (IOException hungUp) {
      // The client's side of it is what the tests look at.
    }
  }
}
