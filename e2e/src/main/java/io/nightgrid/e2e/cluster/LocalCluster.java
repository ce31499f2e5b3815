package io.nightgrid.e2e.cluster;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Sandbox;
import io.nightgrid.e2e.process.Wait;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A whole Nightgrid on one machine: control plane, operator and agents, each its own process. */
public final class LocalCluster {
  private final Sandbox sandbox;
  private final ControlPlane controlPlane;
  private final KubernetesClient client;
  private final @Nullable Operator operator;
  private final Manifest agentConfig;
  private final List<Host> hosts = new ArrayList<>();

  /** Hosts get loopback addresses in a range of their own, so two clusters can share a machine. */
  private final String subnet = "127.%d.0.".formatted(ThreadLocalRandom.current().nextInt(2, 255));

  /** Starts the cluster, and returns once every host has registered. */
  public LocalCluster(Sandbox sandbox, List<HostSpec> specs) {
    this(sandbox, new BareControlPlane(sandbox), specs);
  }

  /** Starts Nightgrid on a control plane that has none yet. */
  public LocalCluster(Sandbox sandbox, ControlPlane controlPlane, List<HostSpec> specs) {
    this(sandbox, controlPlane, startOperator(sandbox, controlPlane));
    specs.forEach(spec -> startHost(spec, UnaryOperator.identity(), List.of()));
    hosts.forEach(this::awaitNode);
  }

  private LocalCluster(Sandbox sandbox, ControlPlane controlPlane, @Nullable Operator operator) {
    this.sandbox = sandbox;
    this.controlPlane = controlPlane;
    this.operator = operator;
    client = controlPlane.admin().connect();
    agentConfig = agentConfig();
  }

  /** Returns a cluster with no hosts yet, whose operator already runs in pods. */
  public static LocalCluster installed(Sandbox sandbox, ControlPlane controlPlane) {
    return new LocalCluster(sandbox, controlPlane, (Operator) null);
  }

  private static Operator startOperator(Sandbox sandbox, ControlPlane controlPlane) {
    controlPlane.install();
    var operator = new Operator(sandbox, controlPlane);
    operator.start();
    return operator;
  }

  /** Adds a host whose agent has a changed config, and returns once it has registered. */
  public Host addHost(HostSpec spec, UnaryOperator<Manifest> change) {
    Host host = startHost(spec, change, List.of());
    awaitNode(host);
    return host;
  }

  /** Adds a desktop with the priority of jobs and the heartbeat that a real one has. */
  public Host addYieldingDesktop(String name) {
    return addHost(
        HostSpec.desktop(name, 1),
        config -> config.with("/jobs/priority", "idle").with("/heartbeat", "10s"));
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  public ControlPlane controlPlane() {
    return controlPlane;
  }

  /** Returns the administrator's kubectl, through which all changes are made. */
  public Kubectl kubectl() {
    return controlPlane.admin();
  }

  /** Returns the administrator's client, for looking on without starting a process each time. */
  public KubernetesClient client() {
    return client;
  }

  public Operator operator() {
    return Objects.requireNonNull(operator, "This cluster's operator runs in pods.");
  }

  public List<Host> hosts() {
    return List.copyOf(hosts);
  }

  public List<Host> desktops() {
    return hosts.stream().filter(Host::isDesktop).toList();
  }

  public Host host(String name) {
    return hosts.stream().filter(host -> host.name().equals(name)).findFirst().orElseThrow();
  }

  public Node node(String name) {
    return client.nodes().withName(name).require();
  }

  /** Returns the names of the desktops that are uncordoned, in order. */
  public List<String> openDesktops() {
    return desktops().stream()
        .map(Host::name)
        .filter(name -> !Boolean.TRUE.equals(node(name).getSpec().getUnschedulable()))
        .toList();
  }

  /** Starts a host's agent through a wrapper, such as nsenter, and doesn't wait for it. */
  public Host startHost(HostSpec spec, UnaryOperator<Manifest> change, List<String> wrapper) {
    Path kubeconfig =
        controlPlane.kubeconfigFor(spec.name(), "O=system:nodes,CN=system:node:" + spec.name());
    Manifest config =
        agentConfig
            .with("/kubeconfig", kubeconfig.toString())
            .with("/address", subnet + (11 + hosts.size()));
    var host = new Host(sandbox, spec, change.apply(config), wrapper);
    hosts.add(host);
    return host;
  }

  private void awaitNode(Host host) {
    host.agent()
        .await(
            host.name() + " has registered",
            () -> client.nodes().withName(host.name()).get() != null);
  }

  private Manifest agentConfig() {
    ConfigMap orderKey =
        Wait.forValue(
            "the operator has published its key",
            () ->
                Optional.ofNullable(
                    client
                        .configMaps()
                        .inNamespace(Operator.NAMESPACE)
                        .withName(OrderSigningKeys.RESOURCE)
                        .get()));
    // The job's user may not be allowed into the checkout.
    Path launcher =
        Disk.copy(
            Checkout.command("nightgrid-launcher"), sandbox.folder().resolve("nightgrid-launcher"));
    return Manifest.parse(
            """
            version: 1
            heartbeat: 2s
            labels: {site: studio}
            sensing: {processes: terminals}
            """)
        .with(
            "/orderKeys",
            List.of(orderKey.getData().getOrDefault(OrderSigningKeys.PUBLIC_ENTRY, "")))
        .with("/launcher", Disk.permit(launcher, "rwxr-xr-x").toString());
  }
}
