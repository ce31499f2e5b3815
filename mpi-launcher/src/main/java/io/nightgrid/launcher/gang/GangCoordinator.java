package io.nightgrid.launcher.gang;

import static io.nightgrid.storage.files.FileSystemUtil.describe;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.rundirectory.DamagedCheckpointException;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.HostFault;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.InputChangedException;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.net.BindException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** On the leader: forms the gang and sends requests to its hosts. A lost host never comes back. */
public final class GangCoordinator {
  /**
   * How long a silent host is waited for. Launchers run at idle priority, so a busy host may keep
   * one waiting for seconds.
   */
  public static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(30);

  static final Duration RETRY_PAUSE = Duration.ofMillis(100);

  private final GangOrder order;
  private final Duration heartbeatTimeout;
  private final GangRequestHandler self;
  private final Runnable onStop;
  private final Map<Integer, FollowerConnection> followers = new ConcurrentHashMap<>();
  private final CountDownLatch missingFollowers;
  private final CompletableFuture<String> hostLost = new CompletableFuture<>();

  /** A follower that is told to stop has {@code onStop} run here. */
  public GangCoordinator(
      GangOrder order, Duration heartbeatTimeout, GangRequestHandler self, Runnable onStop) {
    this.order = order;
    this.heartbeatTimeout = heartbeatTimeout;
    this.self = new MpiPortCheck(order, 0, self);
    this.onStop = onStop;
    this.missingFollowers = new CountDownLatch(order.members().size() - 1);
  }

  /** Opens the gang's port for the rest of this process's life, and waits for every follower. */
  public void form(Supplier<AttemptProgress> progress)
      throws IOException, GeneralSecurityException, HostLostException, InterruptedException {
    long deadline = System.nanoTime() + order.formWithin().toNanos();
    GangServerSocket port = bind(deadline);
    DaemonThreads.start("gang-port", () -> port.serve(this::serveFollower, progress));
    if (!missingFollowers.await(
        Duration.ofNanos(deadline - System.nanoTime()).toMillis(), MILLISECONDS)) {
      String missing =
          IntStream.range(1, order.members().size())
              .filter(host -> !followers.containsKey(host))
              .mapToObj(this::node)
              .collect(joining(", "));
      throw new HostLostException(
          "%s did not join the gang within %d s. Check that it can reach port %d of %s."
              .formatted(
                  missing, order.formWithin().toSeconds(), order.port(), order.leader().address()));
    }
  }

  /** Retries, because the attempt before this one may still hold the port. */
  private GangServerSocket bind(long deadline)
      throws IOException, GeneralSecurityException, InterruptedException {
    while (true) {
      try {
        return GangServerSocket.bind(order, heartbeatTimeout);
      } catch (BindException e) {
        if (System.nanoTime() - deadline > 0) {
          String port = "port %d of %s".formatted(order.port(), order.leader().address());
          throw new IOException(
              "%s can't listen on %s: %s".formatted(node(0), port, describe(e)), e);
        }
        Thread.sleep(RETRY_PAUSE.toMillis());
      }
    }
  }

  private void serveFollower(GangConnection connection, int host) {
    var follower = new FollowerConnection(connection);
    if (host > 0
        && host < order.members().size()
        && followers.putIfAbsent(host, follower) == null) {
      missingFollowers.countDown();
      hostLost.complete("Host %s was lost: %s.".formatted(node(host), follower.serve(onStop)));
    }
  }

  /**
   * Proves that every host can reach every other on MPI's ports.
   *
   * @return the gang with every host's address, which the order of a container may lack
   * @throws IOException naming both hosts and the port, if one can't
   */
  public GangOrder checkMpiPorts()
      throws IOException, JobSetupException, DamagedCheckpointException, HostLostException {
    GangOrder located = order;
    if (order.members().size() > 1) {
      List<GangMessage.Listening> hosts = askAll(new GangMessage.Listen());
      askAll(new GangMessage.Dial(hosts));
      askAll(new GangMessage.StopListening());
      for (int host = 0; host < hosts.size(); host++) {
        located = GangAddressResolver.with(located, host, hosts.get(host).address());
      }
    }
    return located;
  }

  /** Completes, with a message that names the host, when the first follower is lost. */
  public CompletableFuture<String> whenHostLost() {
    return hostLost;
  }

  /** Ends the attempt for a host that is still connected. */
  public void declareHostLost(String message) {
    hostLost.complete(message);
  }

  /** Makes one request of every host at once, and returns their answers in the gang's order. */
  public <T extends GangMessage> List<T> askAll(GangMessage.Request<T> request)
      throws IOException, JobSetupException, DamagedCheckpointException, HostLostException {
    List<GangMessage> answers = sendToAll(request);
    var result = new ArrayList<T>();
    for (int host = 0; host < answers.size(); host++) {
      result.add(throwIfRefused(host, answers.get(host)));
    }
    return result;
  }

  /** Has every host restore its files, and returns the damage that hosts have found, by node. */
  public Map<String, String> askAllAndCollectDamage(GangMessage request)
      throws IOException, JobSetupException, HostLostException {
    List<GangMessage> answers = sendToAll(request);
    var findings = new LinkedHashMap<String, String>();
    for (int host = 0; host < answers.size(); host++) {
      try {
        throwIfRefused(host, answers.get(host));
      } catch (DamagedCheckpointException e) {
        findings.put(node(host), String.valueOf(e.getMessage()));
      }
    }
    return findings;
  }

  /** Waits for all even if one refuses, so that none is still busy at the next request. */
  private List<GangMessage> sendToAll(GangMessage request)
      throws HostLostException, HostFaultException {
    var pending =
        IntStream.range(0, order.members().size()).mapToObj(host -> send(host, request)).toList();
    await(CompletableFuture.allOf(pending.toArray(CompletableFuture<?>[]::new)));
    List<GangMessage> answers = pending.stream().map(CompletableFuture::join).toList();
    throwIfHostsLack(0, answers);
    return answers;
  }

  /** Names every host that lacks something, given the answers from one host onwards. */
  private void throwIfHostsLack(int firstHost, List<GangMessage> answers)
      throws HostFaultException {
    var hostsByFault = new LinkedHashMap<HostFault, List<Integer>>();
    String message = null;
    for (int index = 0; index < answers.size(); index++) {
      if (answers.get(index) instanceof GangMessage.Refused refused && refused.lacks() != null) {
        hostsByFault
            .computeIfAbsent(refused.lacks(), any -> new ArrayList<>())
            .add(firstHost + index);
        message = message == null ? refused.message() : message;
      }
    }
    if (message != null) {
      List<HostFault> faults =
          hostsByFault.entrySet().stream()
              .map(
                  one -> new HostFault(one.getKey().missing(), one.getValue(), one.getKey().path()))
              .toList();
      String nodes = faults.get(0).hosts().stream().map(this::node).collect(joining(", "));
      throw new HostFaultException(faults, "On %s: %s".formatted(nodes, message));
    }
  }

  public <T extends GangMessage> T ask(int host, GangMessage.Request<T> request)
      throws IOException, JobSetupException, DamagedCheckpointException, HostLostException {
    CompletableFuture<GangMessage> answer = send(host, request);
    await(answer);
    throwIfHostsLack(host, List.of(answer.join()));
    return throwIfRefused(host, answer.join());
  }

  private CompletableFuture<GangMessage> send(int host, GangMessage request) {
    return host == 0
        ? DaemonThreads.call("request", () -> self.answer(request))
        : Objects.requireNonNull(followers.get(host)).ask(request);
  }

  private void await(CompletableFuture<?> answer) throws HostLostException {
    CompletableFuture.anyOf(answer, hostLost).join();
    if (hostLost.isDone()) {
      throw new HostLostException(hostLost.join());
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T extends GangMessage> T throwIfRefused(int host, GangMessage answer)
      throws IOException, JobSetupException, DamagedCheckpointException {
    if (answer instanceof GangMessage.Refused refused) {
      String message = "On %s: %s".formatted(node(host), refused.message());
      switch (refused.fault()) {
        case JOB -> throw new JobSetupException(message);
        case INPUT_CHANGED -> throw new InputChangedException(refused.message());
        case CHECKPOINT -> throw new DamagedCheckpointException(refused.message());
        case HOST -> throw new IOException(message);
      }
    }
    return (T) answer;
  }

  /** Tells the followers how the attempt ended. The result completes when all have left. */
  public CompletableFuture<Void> dismiss(AttemptOutcome outcome) {
    return CompletableFuture.allOf(
        followers.values().stream()
            .map(follower -> follower.dismiss(new GangMessage.End(outcome)))
            .toArray(CompletableFuture<?>[]::new));
  }

  public String node(int host) {
    return order.members().get(host).node();
  }
}
