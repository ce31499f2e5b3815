package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.config.AgentConfig;
import io.nightgrid.agent.endpoint.KubeletEndpoint;
import io.nightgrid.agent.endpoint.LocalPod;
import io.nightgrid.agent.host.Loop;
import io.nightgrid.agent.identity.Credential;
import io.nightgrid.agent.runtime.PodFacts;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.supervisor.Keyring;
import io.nightgrid.agent.supervisor.Supervisor;
import io.nightgrid.protocol.report.HostReport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes this host a node. It keeps the certificates fresh, and opens a new {@link Session} and
 * listener whenever one of them or the host's address changes. Pods run on through all of that.
 */
public final class ClusterLink implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterLink.class);
  private static final int LONGEST_RETRY_MILLIS = 60_000;

  private final AgentConfig config;
  private final Supplier<HostReport> report;
  private final String agentVersion;
  private final Supervisor supervisor;
  private final Keyring keyring;
  private final Supplier<Observation.Disk> disk;
  private final Identity identity;
  private final Handover handover;
  private final KubeletEndpoint endpoint;
  private final Loop loop = new Loop("link");
  private final ApiErrors joinErrors = new ApiErrors("get an address and certificates");
  private final ApiErrors endpointErrors = new ApiErrors("serve logs and metrics");
  private volatile @Nullable Link link;
  private boolean closed;
  private int retryMillis;

  private record Link(Identity.Login login, String address, Session session) {}

  /** Reads the join file or the kubeconfig, and sends nothing yet. */
  public ClusterLink(
      AgentConfig config,
      Supplier<HostReport> report,
      String agentVersion,
      Supervisor supervisor,
      Keyring keyring,
      PodFacts pods,
      Supplier<Observation.Disk> disk)
      throws IOException {
    this.config = config;
    this.report = report;
    this.agentVersion = agentVersion;
    this.supervisor = supervisor;
    this.keyring = keyring;
    this.disk = disk;
    AgentConfig.Join join = config.join();
    identity =
        join == null
            ? new GivenIdentity(config, agentVersion)
            : new EnrolledIdentity(config, join, agentVersion);
    handover = new Handover(config.nodeName(), keyring::at, supervisor::assign);
    var reviews = new Reviews(config.nodeName(), () -> session().map(Session::client));
    endpoint = new KubeletEndpoint(identity.trust(), reviews, this::localPods, pods);
  }

  /** Returns at once, whether or not the API server can be reached. */
  public void start() {
    loop.start(this::round);
  }

  /** Says that the supervisor's view or the host's report has changed. */
  public void wake() {
    session().ifPresent(Session::wake);
  }

  /** Makes one last, brief try to write what is outstanding. */
  @Override
  public synchronized void close() {
    closed = true;
    loop.close();
    session().ifPresent(Session::flush);
    disconnect();
    endpoint.close();
  }

  private Optional<Session> session() {
    return Optional.ofNullable(link).map(Link::session);
  }

  private List<LocalPod> localPods() {
    return session().map(Session::pods).orElse(List.of()).stream().map(Pods::local).toList();
  }

  private Duration round() {
    try {
      String configured = config.address();
      String address = configured == null ? Addresses.toward(identity.server()) : configured;
      InetAddress ip = InetAddress.getByName(address);
      connect(identity.login(), address);
      serve(ip);
      Duration rest = identity.renew(session().map(Session::client).orElse(null), ip);
      joinErrors.succeeded();
      retryMillis = 0;
      return rest;
    } catch (IOException | GeneralSecurityException | KubernetesClientException e) {
      joinErrors.failed(e);
      retryMillis = Math.min(LONGEST_RETRY_MILLIS, Math.max(1000, retryMillis * 2));
      return Duration.ofMillis(ThreadLocalRandom.current().nextInt(retryMillis / 2, retryMillis));
    }
  }

  private synchronized void connect(Optional<Identity.Login> login, String address)
      throws IOException, GeneralSecurityException {
    Link old = link;
    if (old != null && login.equals(Optional.of(old.login())) && address.equals(old.address())) {
      return;
    }
    disconnect();
    if (login.isPresent() && !closed) {
      LOG.info("Connecting to {} as {} at {}", identity.server(), config.nodeName(), address);
      var description = new NodeDescription(config, address, report, agentVersion);
      var session =
          new Session(login.get().connect(), description, supervisor, keyring, handover, disk);
      link = new Link(login.get(), address, session);
      session.start();
    }
  }

  private void disconnect() {
    Optional<Session> old = session();
    link = null;
    old.ifPresent(Session::close);
  }

  /** A node that can't serve logs still runs jobs. */
  private synchronized void serve(InetAddress address) {
    try {
      Optional<Credential> credential = identity.serving(address);
      if (credential.isPresent() && !closed) {
        endpoint.serve(new InetSocketAddress(address, config.kubeletPort()), credential.get());
        endpointErrors.succeeded();
      } else {
        endpoint.close();
      }
    } catch (IOException | GeneralSecurityException e) {
      endpointErrors.failed(e);
    }
  }
}
