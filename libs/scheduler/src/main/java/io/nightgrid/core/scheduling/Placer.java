package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each waiting job its verdict. Offer it the jobs in the order of the queue. */
final class Placer {
  private final Vacancies vacancies;
  private final Allowances allowances;
  private final Slots slots;
  private final Starts starts;
  private final Diagnosis diagnosis;
  private final Instant now;

  private final Map<JobId, Verdict> verdicts;
  private final List<Turn> turns = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Instant> recalls = new HashMap<>();

  Placer(
      Vacancies vacancies,
      Allowances allowances,
      Slots slots,
      Starts starts,
      Diagnosis diagnosis,
      Map<JobId, Verdict> verdicts,
      Instant now) {
    this.verdicts = verdicts;
    this.vacancies = vacancies;
    this.allowances = allowances;
    this.slots = slots;
    this.starts = starts;
    this.diagnosis = diagnosis;
    this.now = now;
  }

  /** Decides about one job, and returns whether it got hosts. */
  boolean offer(Candidate job) {
    Duration stay = slots.shortestStay(job);
    Optional<Verdict.Wait> obstacle =
        Maintenance.obstacle(job, stay, now).or(() -> allowances.obstacle(job));
    if (obstacle.isEmpty()) {
      Optional<HostGroup.Fit> fit = vacancies.best(job.demand(), stay);
      if (fit.isEmpty()) {
        withoutRoom(job, stay);
        return false;
      }
      obstacle = allowances.claim(job);
      if (obstacle.isEmpty()) {
        var turn = new Turn(job, stay, Turn.Result.SEATED, fit.get().seats().toList(), null);
        decide(turn, take(job, fit.get()));
        return true;
      }
    }
    decide(new Turn(job, stay, Turn.Result.HELD), obstacle.get());
    return false;
  }

  /** Returns what came of each offer, in order. */
  List<Turn> turns() {
    return turns;
  }

  /** Returns the hosts that jobs have been given, whether or not they can start yet. */
  Set<String> taken() {
    return taken;
  }

  /** Returns, by job UID, when borrowed hosts are needed back. */
  Map<String, Instant> recalls() {
    return recalls;
  }

  /**
   * The hosts are taken even if the job can't start this instant. Otherwise the order in which
   * Nodes are uncordoned, or turns at the store begin, would let small jobs pass large ones.
   */
  private Verdict take(Candidate job, HostGroup.Fit fit) {
    Verdict verdict = starts.on(fit, job);
    String uid = job.job().id().uid();
    fit.group()
        .take(
            fit,
            ranks ->
                verdict instanceof Verdict.Start start
                    ? Stay.of(uid, job.demand().share(ranks), start.placement(), now)
                    : new Stay(uid, job.demand().share(ranks), Instant.MAX, false, null));
    fit.seats().forEach(seat -> taken.add(seat.host().name()));
    return verdict;
  }

  private void decide(Turn turn, Verdict verdict) {
    turns.add(turn);
    verdicts.put(turn.id(), verdict);
  }

  private void withoutRoom(Candidate job, @Nullable Duration stay) {
    Verdict.Wait wait = diagnosis.of(job, stay);
    // Hosts are kept only along with the seats and the place in its queue that the job will need.
    Optional<Reservation> found =
        wait.reason().needsAPerson() || !allowances.open(job)
            ? Optional.empty()
            : vacancies.soonest(job, stay);
    if (found.isEmpty() || allowances.claim(job).isPresent()) {
      decide(new Turn(job, stay, Turn.Result.NO_ROOM), wait);
      return;
    }
    Reservation reservation = found.get();
    String uid = job.job().id().uid();
    reservation
        .group()
        .reserve(uid, reservation.seats(), reservation.timed() ? reservation.at() : now);
    if (reservation.timed()) {
      Instant needed = reservation.at().isAfter(now) ? reservation.at() : Standing.PAST;
      reservation.borrowers(uid).forEach(borrower -> recalls.put(borrower, needed));
    }
    Instant from = reservation.timed() ? reservation.at() : null;
    decide(
        new Turn(job, stay, Turn.Result.NO_ROOM, reservation.seats(), from),
        new Verdict.Wait(
            wait.reason(), wait.message() + " Hosts are reserved for it as they come free."));
  }
}
