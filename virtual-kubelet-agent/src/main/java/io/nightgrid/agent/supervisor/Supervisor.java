package io.nightgrid.agent.supervisor;

import io.nightgrid.agent.admission.Admission;
import io.nightgrid.agent.admission.BoundPod;
import io.nightgrid.agent.admission.Decision;
import io.nightgrid.agent.availability.Verdict;
import io.nightgrid.agent.availability.Wishes;
import io.nightgrid.agent.config.Role;
import io.nightgrid.agent.host.Loop;
import io.nightgrid.agent.runtime.HostRuntime;
import io.nightgrid.agent.runtime.Launch;
import io.nightgrid.agent.runtime.RunState;
import io.nightgrid.agent.sensing.Observation;
import io.nightgrid.agent.sensing.Pace;
import io.nightgrid.agent.sensing.Sensors;
import io.nightgrid.agent.supervisor.PodState.Cause;
import io.nightgrid.agent.supervisor.Situation.Ending;
import io.nightgrid.agent.supervisor.Stay.Demand;
import io.nightgrid.agent.supervisor.Stay.Signal;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.report.EvictionReason;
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
import java.util.concurrent.atomic.AtomicLong;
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
  private static final Demand VANISHED =
      Demand.of(
          Signal.KILL, EvictionReason.HOST_UNFIT, "The cluster no longer has this pod running.");

  private final boolean desktop;
  private final Reception reception;
  private final Sensors sensors;
  private final PolicyStore policies;
  private final HostRuntime runtime;
  private final InstantSource clock;
  private final Loop loop = new Loop("supervisor");
  private final CountDownLatch emptied = new CountDownLatch(1);

  private final AtomicLong rounds = new AtomicLong();

  private final Map<String, Guest> guests = new HashMap<>();
  private final Map<String, PodState> states = new HashMap<>();

  private volatile Map<String, BoundPod> assigned = Map.of();
  private volatile Wishes wishes = Wishes.NONE;
  private volatile Ending ending = Ending.NONE;
  private volatile boolean draining;
  private volatile boolean drained;
  private volatile boolean hasPods;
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
  public void start(Runnable onChange) throws InterruptedException {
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

  /** Returns the policy as the pool gave it. */
  public Optional<DesktopPolicy> policy() {
    return policies.current();
  }

  public void wishes(Wishes next) {
    wishes = next;
    loop.wake();
  }

  /** While draining, pods run on, but no new one is taken. */
  public void drain(boolean on) {
    draining = on;
    loop.wake();
  }

  /** Says whether the host is empty, and will stay so. */
  public boolean isDrained() {
    return drained;
  }

  public boolean hasPods() {
    return hasPods;
  }

  /** Counts the rounds so far. It rises at least every five seconds while all is well. */
  public long rounds() {
    return rounds.get();
  }

  /** Asks all pods to checkpoint and stop, and waits for that. The owner still comes first. */
  public void dismiss(Duration patience) {
    end(Ending.SOON, patience);
  }

  /** Kills all pods, and waits a short while for them to be cleared away. */
  @Override
  public void close() {
    end(Ending.NOW, Duration.ofSeconds(10));
    loop.close();
    sensors.close();
  }

  private void end(Ending stage, Duration patience) {
    ending = stage;
    loop.wake();
    try {
      emptied.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Duration round(Runnable onChange) {
    Map<String, BoundPod> pods = assigned;
    Situation situation = situation();

    // 1. The owner first: signal the pods that must go.
    guests.forEach(
        (uid, guest) -> {
          BoundPod pod = pods.get(uid);
          Demand own = pod == null ? VANISHED : guest.review(situation, pod.deletionGrace());
          guest.enforce(own.or(situation.demand()));
        });

    // 2. Note how far each pod has come, and forget those that the cluster has forgotten.
    guests.forEach(
        (uid, guest) -> guest.state(situation.now()).ifPresent(state -> states.put(uid, state)));
    guests.keySet().removeIf(uid -> states.get(uid) instanceof PodState.Ended);
    states.keySet().retainAll(pods.keySet());
    reception.forgetAllBut(pods.keySet());

    // 3. Judge the host, and take in new pods.
    Verdict verdict = situation.verdict(runtime.trouble());
    for (BoundPod pod : pods.values()) {
      if (!guests.containsKey(pod.uid()) && !states.containsKey(pod.uid())) {
        receive(pod, verdict, situation);
      }
    }
    Pace pace = situation.pace(!guests.isEmpty());
    sensors.pace(pace);

    // 4. Tell the others.
    publish(new HostView(verdict, states), onChange);
    drained = situation.draining() && guests.isEmpty();
    if (situation.ending() != Ending.NONE && guests.isEmpty()) {
      emptied.countDown();
    }
    rounds.incrementAndGet();
    return pace.rest(states.size() < pods.size() ? 500 : 5000, 1000, 100);
  }

  private Situation situation() {
    Wishes owner = wishes;
    List<Observation> seen = sensors.observations();
    Instant now = clock.instant();
    Optional<DesktopPolicy> policy = policies.current().map(owner::narrow);
    return new Situation(desktop, policy, owner.isPaused(now), draining, ending, seen, now);
  }

  private void receive(BoundPod pod, Verdict verdict, Situation situation) {
    Instant now = situation.now();
    List<RunOrder> running = guests.values().stream().map(Guest::order).toList();
    Decision decision = reception.decide(pod, verdict, situation, running).orElse(null);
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
      var launch =
          new Launch(
              pod.uid(),
              Objects.requireNonNull(pod.order()),
              start.order(),
              pod.secrets(),
              start.memoryLimitBytes());
      var guest = new Guest(pod.fullName(), start.order(), runtime.start(launch, loop::wake), now);
      guest.enforce(guest.review(situation, null));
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
    if (!next.equals(view) || hasPods == guests.isEmpty()) {
      hasPods = !guests.isEmpty();
      view = next;
      onChange.run();
    }
  }
}
