package io.nightgrid.agent.kubeletapi;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.nightgrid.agent.pki.TlsCredential;
import io.nightgrid.agent.platform.PodInspector;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * The HTTPS server that the API server and metrics-server take for a kubelet's. It listens on one
 * address, and shares no thread with anything that protects the owner.
 */
public final class KubeletApiServer implements AutoCloseable {
  private static final int THREADS = KubeletRequestHandler.MAX_FOLLOWERS + 4;
  private static final int CONNECTIONS = 32;

  static {
    // The JDK's server takes its limits only from properties. Without them, callers that never
    // authenticate could use up the agent's threads and its small heap.
    System.setProperty("jdk.httpserver.maxConnections", Integer.toString(CONNECTIONS));
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    System.setProperty("sun.net.httpserver.maxReqHeaderSize", "32768");
    System.setProperty("sun.net.httpserver.timerMillis", "5000");
  }

  private final KubeletRequestHandler handler;
  private final TrustManager[] clientTrust;
  private final ThreadPoolExecutor threads;
  private @Nullable Listener listener;

  private record Listener(
      InetSocketAddress address, TlsCredential credential, HttpsServer server) {}

  /** Does not listen until {@link #serve} is called. */
  public KubeletApiServer(
      TrustManager[] clientTrust,
      AccessReviewer reviewer,
      Supplier<List<PodReference>> pods,
      PodInspector inspector) {
    this.clientTrust = clientTrust.clone();
    handler = new KubeletRequestHandler(reviewer, pods, inspector);
    ThreadFactory named = work -> new Thread(work, "endpoint");
    var waiting = new LinkedBlockingQueue<Runnable>();
    threads = new ThreadPoolExecutor(THREADS, THREADS, 5, TimeUnit.SECONDS, waiting, named);
    threads.allowCoreThreadTimeOut(true);
  }

  /** Listens at the address with the certificate. A change of either ends the open connections. */
  public synchronized void serve(InetSocketAddress address, TlsCredential credential)
      throws IOException, GeneralSecurityException {
    if (listener != null
        && listener.address().equals(address)
        && listener.credential().equals(credential)) {
      return;
    }
    close();
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(credential.keyManagers(), clientTrust, null);
    // A server that has failed to bind can't be made to release its files, so the port is tried
    // first.
    try (var trial = new ServerSocket()) {
      trial.bind(address);
    } catch (IOException e) {
      throw new IOException(
          "%s can't be listened on (%s). Check address and kubeletPort."
              .formatted(address, e.getMessage()));
    }
    HttpsServer server = HttpsServer.create(address, CONNECTIONS);
    server.setHttpsConfigurator(new AskForCertificate(tls));
    server.setExecutor(threads);
    server.createContext("/", handler);
    server.start();
    listener = new Listener(address, credential, server);
  }

  /** Stops listening, until {@link #serve} is called again. */
  @Override
  public synchronized void close() {
    if (listener != null) {
      listener.server().stop(0);
      listener = null;
    }
  }

  /** A caller may present a token in place of a certificate, so one is wanted and not needed. */
  private static final class AskForCertificate extends HttpsConfigurator {
    AskForCertificate(SSLContext tls) {
      super(tls);
    }

    @Override
    public void configure(HttpsParameters connection) {
      SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
      parameters.setWantClientAuth(true);
      connection.setSSLParameters(parameters);
    }
  }
}
