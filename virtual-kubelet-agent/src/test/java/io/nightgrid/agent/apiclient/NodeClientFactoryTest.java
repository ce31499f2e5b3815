package io.nightgrid.agent.apiclient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeClientFactoryTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256",
        "ecparam -name prime256v1 -genkey -noout",
        "genpkey -algorithm RSA"
      })
  void nodesKeyMayBeInAnyCommonForm(String generate) throws Exception {
    String script =
        "openssl %s > key && openssl req -x509 -key key -subj /CN=ws-1 > crt".formatted(generate);
    assertThat(new ProcessBuilder("sh", "-c", script).directory(folder.toFile()).start().waitFor())
        .isZero();
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: u}}]
            clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]
            users: [{name: u, user: {client-certificate: crt, client-key: key}}]
            """);

    try (KubernetesClient client =
        NodeClientFactory.of(NodeClientFactory.read(kubeconfig), "1.0.0")) {
      assertThat(client.getMasterUrl()).hasHost("127.0.0.1");
    }
  }

  @ParameterizedTest
  @Timeout(60)
  @ValueSource(ints = {200, 404})
  void answerWhoseBodyNeverComesIsAFailure(int code) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(code, 100);
          exchange.getResponseBody().flush();
        });
    server.start();
    Config config = Config.empty();
    config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort());
    config.setRequestTimeout(1000);

    try (KubernetesClient client = NodeClientFactory.of(config, "1.0.0")) {
      assertThatThrownBy(() -> client.nodes().withName("ws-1").get())
          .isInstanceOf(KubernetesClientException.class);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void kubeconfigThatNamesNoClusterIsRefused() throws IOException {
    Path kubeconfig = Files.writeString(folder.resolve("kubeconfig"), "kind: Config\n");
    assertThatThrownBy(() -> NodeClientFactory.read(kubeconfig))
        .hasMessageContainingAll(kubeconfig.toString(), "no current context");
  }
}
