package io.nightgrid.scheduler.lifecycle;

import static java.util.Objects.requireNonNull;

import io.nightgrid.protocol.order.GangOrder.Member;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod.Phase;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt.Stop;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.GangPlacement;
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
final class GangPodSet {
  private final ActiveAttempt attempt;
  private final List<ObservedGangPod> pods;
  private final Set<String> lostHosts;

  GangPodSet(ActiveAttempt attempt, List<ObservedGangPod> podsOfJob, Set<String> lostHosts) {
    this.attempt = attempt;
    this.lostHosts = lostHosts;
    this.pods =
        podsOfJob.stream()
            .filter(pod -> pod.id().attempt() == attempt.number())
            .sorted(Comparator.comparingInt(pod -> pod.id().index()))
            .toList();
  }

  List<ObservedGangPod> pods() {
    return pods;
  }

  List<Integer> missing() {
    Set<Integer> existing = pods.stream().map(pod -> pod.id().index()).collect(Collectors.toSet());
    return IntStream.range(0, attempt.placement().hosts().size())
        .filter(index -> !existing.contains(index))
        .boxed()
        .toList();
  }

  /**
   * Returns the indices of the pods to make now. A follower's order holds the leader's address, so
   * followers wait until that is known.
   */
  List<Integer> toCreate() {
    boolean located = !attempt.placement().leader().address().isEmpty();
    return missing().stream().filter(index -> located || index == 0).toList();
  }

  static ActiveAttempt withPodAddresses(ActiveAttempt attempt, List<ObservedGangPod> podsOfJob) {
    GangPlacement placement = attempt.placement();
    var members = new ArrayList<>(placement.members());
    for (ObservedGangPod pod : podsOfJob) {
      int index = pod.id().index();
      if (pod.id().attempt() == attempt.number()
          && index < members.size()
          && members.get(index).address().isEmpty()) {
        Member member = members.get(index);
        members.set(index, new Member(member.node(), pod.container().address(), member.ranks()));
      }
    }
    return attempt.withPlacement(placement.withMembers(members));
  }

  boolean running() {
    return missing().isEmpty() && pods.stream().allMatch(pod -> pod.phase() == Phase.RUNNING);
  }

  boolean anyEnded() {
    return pods.stream().anyMatch(ObservedGangPod::ended);
  }

  /** A follower that exits normally before the leader has not failed. */
  boolean anyFailed() {
    return pods.stream().anyMatch(pod -> pod.ended() && pod.phase() != Phase.SUCCEEDED);
  }

  /** Returns whether every pod has ended, except those on lost hosts, which will never report. */
  boolean allEnded() {
    return pods.stream().allMatch(pod -> pod.ended() || lostHosts.contains(pod.id().host()));
  }

  /** Returns a host that was lost before its pod had ended. */
  Optional<String> lostHost() {
    return attempt.placement().hosts().stream()
        .filter(lostHosts::contains)
        .filter(
            host ->
                pods.stream()
                    .noneMatch(pod -> pod.id().host().equals(host) && pod.ended() && !pod.gone()))
        .findFirst();
  }

  Optional<AttemptOutcome> outcome() {
    return pods.stream()
        .filter(pod -> pod.id().index() == 0)
        .findFirst()
        .map(ObservedGangPod::outcome);
  }

  /** Returns how an agent or Kubernetes ended a pod. An owner's return takes precedence. */
  Optional<Stop> eviction(Instant now) {
    return pods.stream()
        .filter(pod -> pod.eviction() != null)
        .min(Comparator.comparing(pod -> pod.eviction() != EvictionReason.OWNER_RETURNED))
        .map(pod -> evicted(pod, requireNonNull(pod.eviction()), now))
        .or(() -> disruption().map(each -> new Stop(now, each.cause(), each.message())));
  }

  Optional<String> firstFaultyHost() {
    List<String> hosts = attempt.placement().hosts();
    return outcome().stream()
        .flatMap(outcome -> outcome.hostFaults().stream())
        .flatMap(fault -> fault.hosts().stream())
        .filter(index -> index >= 0 && index < hosts.size())
        .findFirst()
        .map(hosts::get);
  }

  Optional<String> hostThatCaused(TerminationReason reason) {
    if (reason == TerminationReason.HOST_LOST) {
      return lostHost();
    }
    return pods.stream()
        .filter(pod -> reason != TerminationReason.WINDOW_CLOSED && pod.endedFor(reason))
        .map(pod -> pod.id().host())
        .findFirst();
  }

  private Optional<ObservedGangPod.Disruption> disruption() {
    return pods.stream()
        .flatMap(pod -> Stream.ofNullable(pod.container().disruption()))
        .findFirst();
  }

  private Stop evicted(ObservedGangPod pod, EvictionReason eviction, Instant now) {
    String host = pod.id().host();
    String message =
        switch (eviction) {
          case OWNER_RETURNED -> "The owner of %s came back.".formatted(host);
          case FORBIDDEN_PROCESS -> "A program that its pool forbids ran on %s.".formatted(host);
          case LOW_MEMORY -> "The memory kept for the owner of %s ran short.".formatted(host);
          case SENSOR_FAILED -> "A sensor on %s failed.".formatted(host);
          case OWNER_BUSY -> "The owner's own programs needed the CPU of %s.".formatted(host);
          case LOW_DISK -> "The scratch disk of %s ran low.".formatted(host);
          case ON_BATTERY -> "Host %s lost its mains power.".formatted(host);
          case HOST_SLEEPING -> "Host %s was told to sleep.".formatted(host);
          case OUT_OF_MEMORY ->
              "The job was killed on %s, since it needed more memory than it could have there. Raise spec.requires.memoryPerRank, so that it gets hosts with enough."
                  .formatted(host);
          case WINDOW_CLOSED -> "";
          case HOST_UNFIT -> "Host %s can't be used. %s".formatted(host, pod.message());
          case AGENT_RESTARTED -> "The agent on %s stopped or started again.".formatted(host);
          case SETUP_FAILED -> "Host %s could not be made ready. %s".formatted(host, pod.message());
        };
    return eviction == EvictionReason.WINDOW_CLOSED
        ? attempt.stopAtDeadline(now)
        : new Stop(now, TerminationReason.of(eviction), message.strip());
  }
}
