package io.nightgrid.core.lifecycle;

import static java.util.Objects.requireNonNull;

import io.nightgrid.core.model.Placement;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The pods of one attempt, and what they show. */
final class Gang {
  private final Attempt attempt;
  private final List<GangPod> pods;
  private final Set<String> lostHosts;

  Gang(Attempt attempt, List<GangPod> podsOfJob, Set<String> lostHosts) {
    this.attempt = attempt;
    this.lostHosts = lostHosts;
    this.pods =
        podsOfJob.stream()
            .filter(pod -> pod.seat().attempt() == attempt.number())
            .sorted(Comparator.comparingInt(pod -> pod.seat().index()))
            .toList();
  }

  List<GangPod> pods() {
    return pods;
  }

  /** Returns the indices of the pods that have never been seen. */
  List<Integer> missing() {
    Set<Integer> seen = pods.stream().map(pod -> pod.seat().index()).collect(Collectors.toSet());
    return IntStream.range(0, attempt.placement().hosts().size())
        .filter(index -> !seen.contains(index))
        .boxed()
        .toList();
  }

  /**
   * Returns the indices of the pods to make now. A follower's order holds the leader's address, so
   * followers wait until that is known.
   */
  List<Integer> due() {
    boolean located = !attempt.placement().leader().address().isEmpty();
    return missing().stream().filter(index -> located || index == 0).toList();
  }

  /** Returns the attempt with the addresses that its pods have been given since it was placed. */
  static Attempt located(Attempt attempt, List<GangPod> podsOfJob) {
    Placement placement = attempt.placement();
    var members = new ArrayList<>(placement.members());
    for (GangPod pod : podsOfJob) {
      int index = pod.seat().index();
      if (pod.seat().attempt() == attempt.number()
          && index < members.size()
          && members.get(index).address().isEmpty()) {
        GangOrder.Member member = members.get(index);
        members.set(
            index, new GangOrder.Member(member.node(), pod.container().address(), member.ranks()));
      }
    }
    return attempt.placed(placement.on(members));
  }

  boolean running() {
    return missing().isEmpty()
        && pods.stream().allMatch(pod -> pod.stage() == GangPod.Stage.RUNNING);
  }

  boolean anyEnded() {
    return pods.stream().anyMatch(GangPod::ended);
  }

  /** Returns whether a launcher died or failed, rather than leaving the leader to wind up. */
  boolean broken() {
    return pods.stream().anyMatch(pod -> pod.ended() && pod.stage() != GangPod.Stage.SUCCEEDED);
  }

  /** Returns whether every pod has ended, but for those whose hosts will never say so. */
  boolean over() {
    return pods.stream().allMatch(pod -> pod.ended() || lostHosts.contains(pod.seat().host()));
  }

  /** Returns a host that was lost before its pod had ended. */
  Optional<String> lostHost() {
    return attempt.placement().hosts().stream()
        .filter(lostHosts::contains)
        .filter(
            host ->
                pods.stream()
                    .noneMatch(pod -> pod.seat().host().equals(host) && pod.ended() && !pod.gone()))
        .findFirst();
  }

  Optional<AttemptOutcome> outcome() {
    return pods.stream().filter(pod -> pod.seat().index() == 0).findFirst().map(GangPod::outcome);
  }

  /** Returns what an agent or Kubernetes did to the gang. An owner's return outweighs all else. */
  Optional<Attempt.Stop> eviction(Instant now) {
    return pods.stream()
        .filter(pod -> pod.eviction() != null)
        .min(Comparator.comparing(pod -> pod.eviction() != EvictionReason.OWNER_RETURNED))
        .map(pod -> evicted(pod, requireNonNull(pod.eviction()), now))
        .or(() -> setback().map(each -> new Attempt.Stop(now, each.cause(), each.message())));
  }

  private Optional<GangPod.Setback> setback() {
    return pods.stream().flatMap(pod -> Stream.ofNullable(pod.container().setback())).findFirst();
  }

  private Attempt.Stop evicted(GangPod pod, EvictionReason eviction, Instant now) {
    String host = pod.seat().host();
    String words =
        switch (eviction) {
          case OWNER_RETURNED -> "The owner of %s came back.".formatted(host);
          case WINDOW_CLOSED -> "";
          case HOST_UNFIT -> "Host %s can't be used. %s".formatted(host, pod.message());
          case AGENT_RESTARTED -> "The agent on %s stopped or started again.".formatted(host);
          case SETUP_FAILED -> "Host %s could not be made ready. %s".formatted(host, pod.message());
        };
    return eviction == EvictionReason.WINDOW_CLOSED
        ? attempt.timeUp(now)
        : new Attempt.Stop(now, Ending.of(eviction), words.strip());
  }
}
