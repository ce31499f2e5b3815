package io.nightgrid.e2e.cluster;

import io.nightgrid.e2e.cluster.Authority.Identity;
import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Daemon;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Real etcd, kube-apiserver, controller manager and scheduler, on loopback, as any user. */
public final class ControlPlane {
  private final Sandbox sandbox;
  private final Path secrets;
  private final Authority authority;
  private final int port = Sandbox.freePort();
  private final Kubectl admin;
  private final Daemon apiServer;

  /** Starts the control plane, and returns once the API server is ready. */
  public ControlPlane(Sandbox sandbox) {
    this.sandbox = sandbox;
    secrets = Disk.privateFolder(sandbox.folder().resolve("control-plane"));
    authority = new Authority(secrets);
    admin = new Kubectl(kubeconfigFor("admin", "O=system:masters,CN=admin"));
    Identity tokens = authority.issue("tokens", "CN=tokens");

    apiServer = startApiServer(startEtcd(), tokens);
    apiServer.await(
        "the API server is ready", () -> admin.attempt("", "get", "--raw=/readyz").exitCode() == 0);
    startController(
        "kube-controller-manager",
        "--use-service-account-credentials",
        "--service-account-private-key-file=" + tokens.key(),
        "--root-ca-file=" + authority.own().certificate(),
        "--cluster-signing-cert-file=" + authority.own().certificate(),
        "--cluster-signing-key-file=" + authority.own().key(),
        "--flex-volume-plugin-dir=" + secrets.resolve("flex"));
    startController("kube-scheduler");
  }

  public Kubectl admin() {
    return admin;
  }

  public Daemon apiServer() {
    return apiServer;
  }

  /** Returns a kubeconfig with a new certificate for the subject, such as "O=group,CN=user". */
  public Path kubeconfigFor(String name, String subject) {
    Identity identity = authority.issue(name, subject);
    return kubeconfig(
        name,
        Map.of(
            "client-certificate",
            identity.certificate().toString(),
            "client-key",
            identity.key().toString()));
  }

  /** Returns a kubeconfig with no rights but those of the ServiceAccount. */
  public Path kubeconfigForServiceAccount(String namespace, String name) {
    String token = admin.run("create", "token", name, "--namespace", namespace, "--duration=8760h");
    return kubeconfig(name, Map.of("token", token));
  }

  private Path kubeconfig(String name, Map<String, String> user) {
    return Disk.write(
        secrets.resolve(name + ".kubeconfig"),
        Manifest.parse(
                """
                apiVersion: v1
                kind: Config
                clusters: [{name: local, cluster: {}}]
                users: [{name: me}]
                contexts: [{name: nightgrid, context: {cluster: local, user: me, namespace: crash}}]
                current-context: nightgrid
                """)
            .with("/clusters/0/cluster/server", "https://127.0.0.1:" + port)
            .with(
                "/clusters/0/cluster/certificate-authority",
                authority.own().certificate().toString())
            .with("/users/0/user", user)
            .yaml());
  }

  private String startEtcd() {
    String url = "http://127.0.0.1:" + Sandbox.freePort();
    start(
        "etcd",
        List.of(
            "--data-dir=" + secrets.resolve("etcd"),
            "--listen-client-urls=" + url,
            "--advertise-client-urls=" + url,
            "--listen-peer-urls=http://127.0.0.1:" + Sandbox.freePort()));
    return url;
  }

  private Daemon startApiServer(String etcd, Identity tokens) {
    Identity serving = authority.issue("api", "CN=kube-apiserver");
    Identity towardKubelets =
        authority.issue("kubelet-client", "O=system:masters,CN=kube-apiserver");
    return start(
        "kube-apiserver",
        List.of(
            "--etcd-servers=" + etcd,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--secure-port=" + port,
            "--tls-cert-file=" + serving.certificate(),
            "--tls-private-key-file=" + serving.key(),
            "--client-ca-file=" + authority.own().certificate(),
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

  private Daemon start(String tool, List<String> arguments) {
    var command = new ArrayList<>(List.of(Checkout.tool(tool)));
    command.addAll(arguments);
    return sandbox.start(tool, command, Map.of());
  }
}
