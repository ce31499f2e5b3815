package io.nightgrid.agent.kubeletapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.nightgrid.agent.pki.CertificateSubject;
import io.nightgrid.agent.pki.KubernetesUser;
import io.nightgrid.agent.pki.TestAuthority;
import io.nightgrid.agent.pki.TlsCredential;
import io.nightgrid.agent.platform.PodInspector;
import io.nightgrid.agent.platform.linux.os.LinuxHostInfo;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeletApiServerTest implements AccessReviewer, PodInspector {
  private static final String LOG = "/containerLogs/crash/front/launcher";

  @TempDir Path folder;
  private final List<Access> asked = new CopyOnWriteArrayList<>();
  private volatile boolean apiServerDown;
  private volatile boolean running = true;
  private TestAuthority cluster;
  private InetSocketAddress address;
  private KubeletApiServer endpoint;

  @BeforeEach
  void serve() throws Exception {
    InetAddress ip = InetAddress.getByName("127.0.0.11");
    try (var free = new ServerSocket(0, 1, ip)) {
      address = new InetSocketAddress(ip, free.getLocalPort());
    }
    cluster = new TestAuthority();
    var pods =
        List.of(
            new PodReference("uid", "crash", "front", Instant.ofEpochSecond(1000)),
            new PodReference("other", "crash", "waiting", null));
    endpoint =
        new KubeletApiServer(TlsCredential.trustManagers(cluster.pem()), this, () -> pods, this);
    endpoint.serve(address, cluster.issue(new CertificateSubject("ws-1", ip)));
    Files.writeString(logFile("uid"), "2026-03-03T05:00:00Z step 1\n");
  }

  @AfterEach
  void stop() {
    running = false;
    endpoint.close();
  }

  @Test
  void certificateSaysWhoAsksAndTheClusterWhetherTheyMay() throws Exception {
    assertThat(get(as("allowed"), LOG, "").body()).isEqualTo("step 1\n");
    assertThat(get(as("ws-2"), LOG, "").statusCode()).isEqualTo(403);
    assertThat(get(client(null), LOG, "").statusCode()).isEqualTo(401);
    assertThat(asked.get(0))
        .isEqualTo(
            new Access(
                new KubernetesUser(
                    "system:node:allowed",
                    List.of("system:nodes", "system:authenticated"),
                    Map.of()),
                "get",
                "proxy"));
  }

  @Test
  void certificateOfAnotherAuthorityIsNotAccepted() throws Exception {
    HttpClient stranger =
        client(new TestAuthority().issue(new CertificateSubject("allowed", null)));
    assertThatThrownBy(() -> get(stranger, LOG, "")).isInstanceOf(IOException.class);
    assertThat(asked).isEmpty();
  }

  @Test
  void scraperWithATokenIsReviewedOnceAndGetsWhatMetricsServerReads() throws Exception {
    assertThat(get(client(null), "/metrics/resource", "wrong").statusCode()).isEqualTo(401);
    get(client(null), "/metrics/resource", "good");
    assertThat(get(client(null), "/metrics/resource", "good").body())
        .containsPattern("(?m)^node_cpu_usage_seconds_total [0-9.]+ \\d{13}$")
        .containsPattern("(?m)^node_memory_working_set_bytes [1-9]\\d+ ")
        .contains(
            "container_cpu_usage_seconds_total{container=\"launcher\",namespace=\"crash\",pod=\"front\"} 1.500000000 ",
            "pod_memory_working_set_bytes{namespace=\"crash\",pod=\"front\"} 4096 ")
        .doesNotContain("waiting");
    assertThat(asked).extracting(Access::subresource).containsExactly("metrics");
  }

  @Test
  void nobodyIsAdmittedWhileTheClusterCannotBeAsked() throws Exception {
    apiServerDown = true;
    assertThat(get(as("allowed"), LOG, "").statusCode()).isEqualTo(503);
  }

  @Test
  void nothingElseIsServedAndOnNoOtherAddress() throws Exception {
    HttpClient admin = as("allowed");
    assertThat(get(admin, "/exec/crash/front/launcher", "").body()).contains("no exec");
    assertThat(get(admin, "/containerLogs/crash/nobody/launcher", "").statusCode()).isEqualTo(404);
    assertThat(get(admin, "/containerLogs/crash/waiting/launcher", "").statusCode()).isEqualTo(400);
    assertThatThrownBy(() -> new Socket("127.0.0.12", address.getPort()).close())
        .isInstanceOf(ConnectException.class);
  }

  @Test
  void followersEndWithThePodOrWhenThereAreTooMany() throws Exception {
    HttpClient admin = as("allowed");
    var followers =
        Stream.generate(
                () ->
                    admin.sendAsync(request(LOG + "?follow=true").build(), BodyHandlers.ofString()))
            .limit(KubeletRequestHandler.MAX_FOLLOWERS + 1)
            .toList();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> followers.stream().anyMatch(CompletableFuture::isDone));

    Files.writeString(logFile("uid"), "2026-03-03T05:00:01Z step 2\n", StandardOpenOption.APPEND);
    running = false;

    assertThat(followers.stream().map(follower -> follower.join().body()))
        .filteredOn("step 1\nstep 2\n"::equals)
        .hasSize(KubeletRequestHandler.MAX_FOLLOWERS);
  }

  @Override
  public Optional<KubernetesUser> authenticate(String token) {
    return Optional.of(new KubernetesUser("scraper-allowed", List.of(), Map.of()))
        .filter(any -> token.equals("good"));
  }

  @Override
  public boolean allows(Access access) throws IOException {
    if (apiServerDown) {
      throw new IOException("down");
    }
    asked.add(access);
    return access.client().user().endsWith("allowed");
  }

  @Override
  public Path logFile(String podUid) {
    return folder.resolve(podUid + ".log");
  }

  @Override
  public boolean isPresent(String podUid) {
    return running;
  }

  @Override
  public Optional<Usage> usage(String podUid) {
    return Optional.of(new Usage(1_500_000_000, 4096)).filter(any -> running);
  }

  @Override
  public Usage hostUsage() throws IOException {
    return LinuxHostInfo.usage();
  }

  private HttpClient as(String node) throws Exception {
    return client(cluster.issue(new CertificateSubject(node, null)));
  }

  private HttpClient client(TlsCredential credential) throws Exception {
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(
        credential == null ? null : credential.keyManagers(),
        TlsCredential.trustManagers(cluster.pem()),
        null);
    return HttpClient.newBuilder().sslContext(tls).build();
  }

  private HttpResponse<String> get(HttpClient client, String path, String token) throws Exception {
    HttpRequest.Builder request = request(path);
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    return client.send(request.build(), BodyHandlers.ofString());
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("https://127.0.0.11:" + address.getPort() + path));
  }
}
