package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.admission.Admission;
import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.agent.admission.Decision;
import io.nightgrid.agent.availability.Judge;
import io.nightgrid.agent.availability.Verdict;
import io.nightgrid.agent.config.Role;
import io.nightgrid.agent.host.Loop;
import io.nightgrid.agent.runtime.HostRuntime;
import io.nightgrid.agent.runtime.Launch;
import io.nightgrid.agent.runtime.RunState;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.sensing.Sensors;
import io.nightgrid.agent.supervisor.PodState.Cause;
import io.nightgrid.agent.supervisor.Stay.Demand;
import io.nightgrid.agent.supervisor.Stay.Signal;
import io.nightgrid.order.JobOrder;
import io.nightgrid.order.RunOrder;
import io.nightgrid.policy.DesktopPolicy;
import io.nightgrid.report.Eviction;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the promises to the owner, with or without a cluster.
 *
 * <p>One thread owns all state. It reads only memory and {@code /proc}, and sends signals, so no
 * server, disk or sensor can hold it up. It compares deadlines with the clock afresh in each round,
 * so they hold after a sleep or a jump of the clock. The public methods are safe on any thread.
 */
public final class Supervisor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration BUSY_REST = Duration.ofMillis(100);
  private static final Duration EMPTY_REST = Duration.ofSeconds(1);
  private static final Demand SHUTDOWN =
      Demand.of(Signal.KILL, Eviction.AGENT_RESTARTED, "The agent was stopped.");
  private static final Demand VANISHED =
      Demand.of(Signal.KILL, Eviction.HOST_UNFIT, "The cluster no longer has this pod running.");

  private final boolean desktop;
  private final Reception reception;
  private final Sensors sensors;
  private final PolicyStore policies;
  private final HostRuntime runtime;
  private final InstantSource clock;
  private final Loop loop = new Loop("supervisor");
  private final CountDownLatch emptied = new CountDownLatch(1);

  private final Map<String, Guest> guests = new HashMap<>();
  private final Map<String, PodState> states = new HashMap<>();

  private volatile Map<String, BoundPod> assigned = Map.of();
  private volatile boolean closing;
  private volatile HostView view = new HostView(Verdict.NO_POLICY, Map.of());

  public Supervisor(
      Admission admission,
      Sensors sensors,
      PolicyStore policies,
      HostRuntime runtime,
      InstantSource clock) {
    this.desktop = admission.role() == Role.DESKTOP;
    this.reception = new Reception(admission);
    this.sensors = sensors;
    this.policies = policies;
    this.runtime = runtime;
    this.clock = clock;
  }

  /**
   * Returns once {@link #view} is valid. {@code onChange} follows each change, and mustn't block.
   */
  public void start(Runnable onChange) throws IOException, InterruptedException {
    runtime.clearLeftovers();
    sensors.start(loop::wake);
    round(onChange);
    loop.start(() -> round(onChange));
  }

  public HostView view() {
    return view;
  }

  /** Takes all unfinished pods of this node, oldest first. Whatever else runs is killed. */
  public void assign(List<BoundPod> pods) {
    var byUid = new LinkedHashMap<String, BoundPod>();
    pods.forEach(pod -> byUid.put(pod.uid(), pod));
    assigned = byUid;
    loop.wake();
  }

  /** Takes the policy's JSON, or null if the Node has none. */
  public void policy(@Nullable String json) {
    policies.replace(json);
    loop.wake();
  }

  /** Kills all pods, and waits a short while for them to be cleared away. */
  @Override
  public void close() {
    closing = true;
    loop.wake();
    try {
      emptied.await(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    loop.close();
    sensors.close();
  }

  private Duration round(Runnable onChange) {
    boolean lastRounds = closing;
    Map<String, BoundPod> pods = assigned;
    Optional<DesktopPolicy> policy = policies.current();
    List<Observation> seen = sensors.observations();
    Instant now = clock.instant();

    // 1. The owner first: signal the pods that must go.
    guests.forEach(
        (uid, guest) ->
            guest.enforce(lastRounds ? SHUTDOWN : demand(guest, pods.get(uid), policy, seen, now)));

    // 2. Note how far each pod has come, and forget those that the cluster has forgotten.
    guests.forEach((uid, guest) -> guest.state(now).ifPresent(state -> states.put(uid, state)));
    guests.keySet().removeIf(uid -> states.get(uid) instanceof PodState.Ended);
    states.keySet().retainAll(pods.keySet());
    reception.forgetAllBut(pods.keySet());

    // 3. Judge the host, and take in new pods.
    Verdict verdict = judge(policy, seen, now);
    for (BoundPod pod : pods.values()) {
      if (!lastRounds && !guests.containsKey(pod.uid()) && !states.containsKey(pod.uid())) {
        receive(pod, verdict, policy, now);
      }
    }
    sensors.podsRunning(!guests.isEmpty());

    // 4. Tell the cluster's side.
    publish(new HostView(verdict, states), onChange);
    if (lastRounds && guests.isEmpty()) {
      emptied.countDown();
    }
    return guests.isEmpty() ? EMPTY_REST : BUSY_REST;
  }

  private Demand demand(
      Guest guest,
      @Nullable BoundPod pod,
      Optional<DesktopPolicy> policy,
      List<Observation> seen,
      Instant now) {
    if (pod == null) {
      return VANISHED;
    }
    Duration grace = pod.deletionGrace();
    if (grace != null) {
      guest.amend(stay -> stay.deleted(grace, now));
    }
    return guest.amend(stay -> desktop ? stay.under(policy, now) : stay).demand(seen, now);
  }

  private Verdict judge(Optional<DesktopPolicy> policy, List<Observation> seen, Instant now) {
    Verdict verdict =
        desktop
            ? policy.map(p -> Judge.desktop(p.criteria(), seen, now)).orElse(Verdict.NO_POLICY)
            : Judge.dedicated(seen);
    return guests.values().stream().anyMatch(Guest::isStuck) ? Verdict.SET_ASIDE : verdict;
  }

  private void receive(BoundPod pod, Verdict verdict, Optional<DesktopPolicy> policy, Instant now) {
    boolean open = policy.flatMap(p -> p.spanAt(now)).isPresent();
    List<RunOrder> running = guests.values().stream().map(Guest::order).toList();
    Decision decision = reception.decide(pod, verdict, open, running, now).orElse(null);
    if (decision instanceof Decision.Ignore ignore) {
      LOG.info("Pod {} is left Pending. {}", pod.fullName(), ignore.message());
      states.put(pod.uid(), new PodState.Ignored(ignore.message()));
    } else if (decision instanceof Decision.Fail fail) {
      LOG.info("Pod {} is failed. {}", pod.fullName(), fail.message());
      turnAway(pod, new Cause(fail.reason(), fail.message()), now);
    } else if (decision != null && pod.deletionGrace() != null) {
      turnAway(pod, null, now);
    } else if (decision instanceof Decision.Start start) {
      LOG.info("Pod {} starts", pod.fullName());
      JobOrder job = start.order().job();
      var launch =
          new Launch(
              pod.uid(),
              Objects.requireNonNull(pod.order()),
              job.user(),
              job.group(),
              pod.secrets());
      var guest = new Guest(pod.fullName(), start.order(), runtime.start(launch, loop::wake), now);
      guest.amend(stay -> desktop ? stay.under(policy, now) : stay);
      guests.put(pod.uid(), guest);
    }
  }

  private void turnAway(BoundPod pod, @Nullable Cause cause, Instant now) {
    int exitCode = pod.wasRunning() ? RunState.Cleared.KILLED : RunState.Cleared.NEVER_STARTED;
    states.put(pod.uid(), new PodState.Ended(now, now, exitCode, null, cause));
  }

  private void publish(HostView next, Runnable onChange) {
    if (!next.verdict().equals(view.verdict())) {
      LOG.info("{}: {}", next.verdict().availability().reason(), next.verdict().message());
    }
    if (!next.equals(view)) {
      view = next;
      onChange.run();
    }
  }
}
