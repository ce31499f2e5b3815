package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.order.Departure;
import io.nightgrid.order.GangOrder;
import io.nightgrid.policy.Span;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/** Gives each waiting job its verdict. Call it in the order of the queue. */
final class Placer {
  private static final Verdict OPENING =
      new Verdict.Wait(
          WaitReason.DESKTOPS_OPENING, "The job starts as soon as its desktops have been opened.");
  private static final Verdict NO_PORT =
      new Verdict.Wait(
          WaitReason.DEDICATED_BUSY,
          "Every gang port is in use on the host that has room. An administrator can widen the range of ports.");

  private final Admission admission;
  private final Vacancies vacancies;
  private final Diagnosis diagnosis;
  private final Ports ports;
  private final Map<String, Plan.Desktop> desktops;
  private final Timing timing;
  private final Instant now;

  /** Room only shrinks, so a demand that has failed once fails for the rest of the cycle. */
  private final Map<Demand, Verdict> unmet = new HashMap<>();

  Placer(
      Admission admission,
      Vacancies vacancies,
      Diagnosis diagnosis,
      Ports ports,
      Map<String, Plan.Desktop> desktops,
      Timing timing,
      Instant now) {
    this.admission = admission;
    this.vacancies = vacancies;
    this.diagnosis = diagnosis;
    this.ports = ports;
    this.desktops = desktops;
    this.timing = timing;
    this.now = now;
  }

  Verdict decide(WaitingJob job) {
    Optional<Verdict.Wait> obstacle = admission.obstacle(job);
    if (obstacle.isPresent()) {
      return obstacle.get();
    }
    Demand demand = job.demand();
    Optional<HostGroup.Fit> fit =
        unmet.containsKey(demand) ? Optional.empty() : vacancies.best(demand);
    return fit.isPresent() ? start(job, fit.get()) : unmet.computeIfAbsent(demand, diagnosis::of);
  }

  private Verdict start(WaitingJob job, HostGroup.Fit fit) {
    int attempt = job.attempts() + 1;
    OptionalInt port = ports.take(fit.shares().get(0).host().name(), job.id(), attempt);
    if (port.isEmpty()) {
      return NO_PORT;
    }
    // Taken even if they aren't open yet. Otherwise the order in which Nodes are uncordoned would
    // let small jobs pass large ones.
    fit.group().take(fit, job.demand());
    if (!fit.shares().stream().map(HostGroup.Share::host).allMatch(this::ready)) {
      return OPENING;
    }

    List<GangOrder.Member> members =
        fit.shares().stream()
            .map(
                share ->
                    new GangOrder.Member(
                        share.host().name(), share.host().machine().address(), share.ranks()))
            .toList();
    Optional<Lending> lending = Optional.ofNullable(fit.group().lending());
    return new Verdict.Start(
        attempt,
        admission.solver(job),
        new Placement(
            members,
            fit.group().machineType(),
            lending.map(each -> each.pool().name()).orElse(null),
            port.getAsInt(),
            now.plus(timing.startTimeout()),
            lending.flatMap(each -> each.spanAt(now)).map(this::departure).orElse(null)));
  }

  private Departure departure(Span span) {
    return new Departure(span.closes().minus(timing.slotLength()), span.closes());
  }

  /** An agent refuses a pod that reaches it before the policy does. */
  private boolean ready(Host host) {
    Plan.Desktop wanted = desktops.get(host.name());
    return wanted == null || (!host.cordoned() && Objects.equals(host.policy(), wanted.policy()));
  }
}
