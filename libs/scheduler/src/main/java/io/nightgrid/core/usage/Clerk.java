package io.nightgrid.core.usage;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings a book up to date with one look at the cluster.
 *
 * <p>A look may show any attempt any number of times, and may be given to any earlier version of
 * the book: each second of each attempt is counted once. So a book that was never stored costs
 * nothing but what has been deleted from the cluster since.
 */
public final class Clerk {
  /** How late a look may be in showing an attempt's end, by slow caches or unequal clocks. */
  public static final Duration PATIENCE = Duration.ofMinutes(10);

  /** A deleted job leaves the cache a moment before its last state is told. */
  private static final long MISSING_SECONDS = 60;

  private static final int MOST_OPEN_CHECKPOINTS = 30_000;
  private static final int MOST_CHECKPOINTS_OF_ONE = 300;

  /** While sheets can't be stored, the book must stay small enough to be stored later. */
  private static final int MOST_WAITING_TIMELINES = 4;

  private final Book book;
  private final ZoneId zone;
  private final long now;
  private final Drafts drafts;
  private final Map<String, Run> open = new LinkedHashMap<>();
  private final Map<String, Long> closed;
  private final List<Posting> postings = new ArrayList<>();
  private boolean news;

  private Clerk(Book book, Look look) {
    this.book = book;
    zone = look.zone();
    now = Math.max(book.through(), look.at().getEpochSecond());
    drafts = new Drafts(zone, book.drafts());
    book.open().forEach(run -> open.put(run.gang().id(), run));
    closed = new HashMap<>(book.closed());
  }

  public static Step next(Book book, Look look) {
    return new Clerk(book, look).take(look);
  }

  private Step take(Look look) {
    look.runs().forEach(run -> see(run.lasting(now)));
    for (Run run : List.copyOf(open.values())) {
      if (now - run.to() > MISSING_SECONDS) {
        record(run, run.ended(Run.End.DELETED));
      }
    }
    // Nobody knows how the desktops stood through a long gap.
    if (!look.desktops().isEmpty() && now - book.through() <= PATIENCE.toSeconds()) {
      drafts.enter(look.desktops(), book.through(), now);
    }
    long horizon = Math.max(book.horizon(), now - PATIENCE.toSeconds());
    closed.values().removeIf(at -> at < horizon);
    Book next = closeDaysBefore(horizon);
    return new Step(next, postings, news || !next.sealed().isEmpty());
  }

  private void see(Run seen) {
    Run known = open.get(seen.gang().id());
    if (known != null) {
      record(known, known.updated(seen));
    } else if (!closed.containsKey(seen.gang().id()) && seen.to() >= book.horizon()) {
      record(null, seen.notBefore(book.horizon()));
    }
  }

  private void record(@Nullable Run known, Run run) {
    String id = run.gang().id();
    long posted = known == null ? 0 : known.tally().coreSeconds();
    postings.add(
        new Posting(
            run.gang().heading(),
            Math.max(0, run.tally().coreSeconds() - posted),
            run.tally().lostCoreSeconds(),
            run.end()));
    news |= known == null || run.end() != null || run.savedAt() != known.savedAt();
    if (run.end() == null) {
      open.put(id, run);
    } else {
      open.remove(id);
      closed.put(id, Math.max(now, run.to()));
      drafts.enter(run);
    }
  }

  /** No attempt can turn out to have ended before the horizon, so the days before it are final. */
  private Book closeDaysBefore(long horizon) {
    LocalDate today = drafts.dayOf(horizon);
    long midnight = today.atStartOfDay(zone).toEpochSecond();
    int most = Math.min(MOST_CHECKPOINTS_OF_ONE, 1 + MOST_OPEN_CHECKPOINTS / (1 + open.size()));
    var running = new ArrayList<Run>();
    for (Run run : open.values()) {
      boolean overnight = run.from() < midnight;
      if (overnight) {
        drafts.enter(run.before(midnight));
      }
      running.add((overnight ? run.after(midnight) : run).thinned(most));
    }

    var done = new ArrayList<>(drafts.full());
    var current = new ArrayList<Sheet>();
    drafts.all().forEach(sheet -> (sheet.day().isBefore(today) ? done : current).add(sheet));
    var sealed = new ArrayList<>(book.sealed());
    long serial = book.nextSerial();
    for (Sheet sheet : done) {
      if (sheet.kind() == Sheet.Kind.TOTALS || timelines(sealed) < MOST_WAITING_TIMELINES) {
        sealed.add(sheet.sealedAs(serial++));
      }
    }
    return new Book(Book.VERSION, zone, now, horizon, serial, running, closed, current, sealed);
  }

  private static long timelines(List<Sheet> sheets) {
    return sheets.stream().filter(sheet -> sheet.kind() == Sheet.Kind.TIMELINE).count();
  }

  /**
   * What the cluster shows at one moment.
   *
   * @param runs every attempt that holds hosts or has ended since the book's horizon, from its
   *     beginning; an attempt's end may follow an older sighting of it
   * @param desktops for each pool that is lending, how many desktops are in each state
   */
  public record Look(
      Instant at, ZoneId zone, List<Run> runs, Map<String, Map<String, Long>> desktops) {}

  /**
   * The outcome of one look.
   *
   * @param postings what the look has added
   * @param news whether more has happened than that time has passed
   */
  public record Step(Book book, List<Posting> postings, boolean news) {}

  /**
   * What one attempt has used since the look before.
   *
   * @param end set once, when the attempt has ended
   */
  public record Posting(
      Heading heading, long coreSeconds, long lostCoreSeconds, Run.@Nullable End end) {}
}
