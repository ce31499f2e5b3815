package io.nightgrid.operator.usage;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.usage.Book;
import io.nightgrid.core.usage.Clerk;
import io.nightgrid.core.usage.Shelf;
import io.nightgrid.operator.cluster.Leading;
import io.nightgrid.protocol.wire.WireFormatException;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps the usage ledger on the leader: it looks often, and saves seldom. */
@Singleton
final class Bookkeeper {
  private static final Logger LOG = Logger.getLogger(Bookkeeper.class);
  private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /** The interval while nothing happens but that jobs run on, or desktops stay lent. */
  private static final Duration QUIET_INTERVAL = Duration.ofMinutes(5);

  private final Looks looks;
  private final UsageRecords records;
  private final UsageMetrics metrics;
  private final Clock clock;
  private final Duration interval;

  private UsageRecords.@Nullable Copy copy;
  private Instant lastTry = Instant.EPOCH;
  private boolean news;
  private boolean changed;
  private boolean wasLending;

  Bookkeeper(Looks looks, UsageRecords records, UsageMetrics metrics, Timing timing, Clock clock) {
    this.looks = looks;
    this.records = records;
    this.metrics = metrics;
    this.clock = clock;
    // As often as progress is polled: each minute, unless the site's times are set shorter.
    interval = Collections.max(List.of(timing.retryDelay().dividedBy(2), SHORTEST_INTERVAL));
  }

  void start(@Observes Leading leading) {
    Duration pause = Collections.min(List.of(interval.dividedBy(2), LONGEST_PAUSE));
    leading.repeat("usage", () -> turn(false), Duration.ZERO, pause);
  }

  /** Runs while the caches are live. The save is conditional, so it needs no Lease. */
  synchronized void stop(@Observes @Priority(0) ShutdownEvent event) {
    if (copy != null) {
      turn(true);
    }
  }

  private synchronized void turn(boolean last) {
    Instant now = clock.instant();
    try {
      if (copy != null) {
        Clerk.Step step = look(copy);
        metrics.record(step.postings());
      } else if (isDue(interval, now)) {
        // The first look makes up for the time since the last save, which others have measured.
        look(load(now));
      }
      if (copy != null && changed && (last || isDue(news ? interval : QUIET_INTERVAL, now))) {
        save(copy, now);
      }
    } catch (KubernetesClientException e) {
      failed(now, "The usage ledger can't be stored, and will be tried again. " + e.getMessage());
    } catch (WireFormatException e) {
      failed(
          now,
          "No usage is counted, because UsageRecord %s can't be read. %s Restore it, or delete it to count afresh from now."
              .formatted(Shelf.BOOK, e.getMessage()));
    }
  }

  private UsageRecords.Copy load(Instant now) throws WireFormatException {
    news = true;
    return records
        .load()
        .orElseGet(() -> new UsageRecords.Copy(Book.begun(now, looks.zone()), null));
  }

  private Clerk.Step look(UsageRecords.Copy before) {
    Clerk.Look look = looks.since(before.book().horizon());
    Clerk.Step step = Clerk.next(before.book(), look);
    boolean lending = !look.desktops().isEmpty();
    copy = before.with(step.book());
    news |= step.news() || lending != wasLending;
    changed |= news || lending || !step.postings().isEmpty();
    wasLending = lending;
    return step;
  }

  private void save(UsageRecords.Copy unsaved, Instant now) {
    lastTry = now;
    // If another has written meanwhile, its book is loaded next, and a look brings that up to date.
    UsageRecords.Copy saved = records.save(unsaved).orElse(null);
    copy = saved;
    if (saved != null) {
      Book book = saved.book();
      if (!book.sealed().isEmpty()) {
        records.shelve(book, LocalDate.ofInstant(now, book.zone()));
        copy = saved.with(book.shelved());
      }
      news = false;
      changed = false;
      metrics.saved(now);
    }
  }

  private boolean isDue(Duration wait, Instant now) {
    return Duration.between(lastTry, now).abs().compareTo(wait) >= 0;
  }

  private void failed(Instant now, String message) {
    lastTry = now;
    metrics.failed();
    LOG.error(message);
  }
}
