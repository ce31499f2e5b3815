package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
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
    JobId id = job.job().id();
    Optional<Verdict.Wait> obstacle = allowances.obstacle(job);
    if (obstacle.isEmpty()) {
      Duration stay = slots.shortestStay(job);
      Optional<HostGroup.Fit> fit = vacancies.best(job.demand(), stay);
      obstacle = fit.isPresent() ? allowances.claim(job) : Optional.of(withoutRoom(job, stay));
      if (obstacle.isEmpty()) {
        verdicts.put(id, take(job, fit.orElseThrow()));
        return true;
      }
    }
    verdicts.put(id, obstacle.get());
    return false;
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

  private Verdict.Wait withoutRoom(Candidate job, @Nullable Duration stay) {
    Verdict.Wait wait = diagnosis.of(job, stay);
    if (wait.reason().needsAPerson() || !allowances.open(job)) {
      return wait;
    }
    // Hosts are kept only along with the seats and the place in its queue that the job will need.
    Optional<Reservation> found = vacancies.soonest(job, stay);
    if (found.isEmpty() || allowances.claim(job).isPresent()) {
      return wait;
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
    return new Verdict.Wait(
        wait.reason(), wait.message() + " Hosts are reserved for it as they come free.");
  }
}
