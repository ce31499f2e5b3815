package io.nightgrid.e2e.cluster;

import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Real etcd, kube-apiserver, controller manager and scheduler, as processes of any user. */
public final class BareControlPlane implements LocalControlPlane {
  private final ProcessSandbox sandbox;
  private final String address;
  private final Path secrets;
  private final LocalCertificateAuthority authority;
  private final int port;
  private final LocalKubectl admin;
  private final BackgroundProcess etcd;
  private final BackgroundProcess apiServer;

  /** Starts the control plane on loopback, and returns once the API server is ready. */
  public BareControlPlane(ProcessSandbox sandbox) {
    this(sandbox, "127.0.0.1", ProcessSandbox.freePort());
  }

  /** Starts it with the API server on an address of this JVM's private network. */
  public BareControlPlane(ProcessSandbox sandbox, String address, int port) {
    this.sandbox = sandbox;
    this.port = port;
    this.address = address;
    secrets = UncheckedFiles.privateFolder(sandbox.folder().resolve("control-plane"));
    authority = new LocalCertificateAuthority(secrets, address);
    admin = new LocalKubectl(kubeconfigFor("admin", "O=system:masters,CN=admin"));
    CertificateFiles tokens = authority.issue("tokens", "CN=tokens");

    String etcdUrl = "http://127.0.0.1:" + ProcessSandbox.freePort();
    etcd = startEtcd(etcdUrl);
    apiServer = startApiServer(etcdUrl, tokens);
    awaitReady();
    startController(
        "kube-controller-manager",
        "--use-service-account-credentials",
        "--service-account-private-key-file=" + tokens.key(),
        "--root-ca-file=" + authority.root().certificate(),
        "--cluster-signing-cert-file=" + authority.root().certificate(),
        "--cluster-signing-key-file=" + authority.root().key(),
        "--flex-volume-plugin-dir=" + secrets.resolve("flex"));
    startController("kube-scheduler");
  }

  @Override
  public LocalKubectl admin() {
    return admin;
  }

  /** Returns the API server's address and port. */
  public URI server() {
    return URI.create("https://%s:%d".formatted(address, port));
  }

  /** Returns the certificate of the cluster's authority. */
  public Path authority() {
    return authority.root().certificate();
  }

  public void awaitReady() {
    apiServer.await(
        "the API server is ready", () -> admin.attempt("", "get", "--raw=/readyz").exitCode() == 0);
  }

  public BackgroundProcess etcd() {
    return etcd;
  }

  public BackgroundProcess apiServer() {
    return apiServer;
  }

  @Override
  public Path kubeconfigFor(String name, String subject) {
    return kubeconfigs().write(name, authority.issue(name, subject));
  }

  @Override
  public KubeconfigWriter kubeconfigs() {
    return new KubeconfigWriter(secrets, server(), authority());
  }

  private BackgroundProcess startEtcd(String url) {
    return start(
        "etcd",
        List.of(
            "--data-dir=" + secrets.resolve("etcd"),
            // As under kubeadm. This etcd can't be asked whether a quiet watch is up to date.
            "--experimental-watch-progress-notify-interval=5s",
            "--listen-client-urls=" + url,
            "--advertise-client-urls=" + url,
            "--listen-peer-urls=http://127.0.0.1:" + ProcessSandbox.freePort()));
  }

  private BackgroundProcess startApiServer(String etcdUrl, CertificateFiles tokens) {
    CertificateFiles serving = authority.issue("api", "CN=kube-apiserver");
    CertificateFiles towardKubelets =
        authority.issue("kubelet-client", "O=system:masters,CN=kube-apiserver");
    return start(
        "kube-apiserver",
        List.of(
            "--etcd-servers=" + etcdUrl,
            "--bind-address=" + address,
            "--advertise-address=" + address,
            "--endpoint-reconciler-type=none",
            "--secure-port=" + port,
            "--tls-cert-file=" + serving.certificate(),
            "--tls-private-key-file=" + serving.key(),
            "--client-ca-file=" + authority.root().certificate(),
            "--enable-bootstrap-token-auth",
            "--authorization-mode=Node,RBAC",
            "--enable-admission-plugins=NodeRestriction",
            "--service-account-key-file=" + tokens.certificate(),
            "--service-account-signing-key-file=" + tokens.key(),
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--kubelet-client-certificate=" + towardKubelets.certificate(),
            "--kubelet-client-key=" + towardKubelets.key(),
            "--kubelet-preferred-address-types=InternalIP"));
  }

  private void startController(String name, String... flags) {
    var arguments = new ArrayList<>(List.of(flags));
    arguments.add("--kubeconfig=" + kubeconfigFor(name, "CN=system:" + name));
    arguments.add("--secure-port=0");
    arguments.add("--leader-elect=false");
    start(name, arguments);
  }

  private BackgroundProcess start(String tool, List<String> arguments) {
    var command = new ArrayList<>(List.of(CheckoutPaths.tool(tool)));
    command.addAll(arguments);
    return sandbox.start(tool, command, Map.of());
  }
}
