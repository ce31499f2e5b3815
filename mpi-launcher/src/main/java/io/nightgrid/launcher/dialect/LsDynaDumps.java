package io.nightgrid.launcher.dialect;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gets dumps by the switch file, and takes the RUNRSF sets that the solver writes unasked. */
final class LsDynaDumps implements Dumps {
  private static final Duration SURVEY_EVERY = Duration.ofMillis(200);

  /** The kernel stamps files by a clock that may be a tick behind. */
  private static final Duration CLOCK_TICK = Duration.ofMillis(10);

  private static final Pattern RANK_FILE = Pattern.compile(".*\\.\\d{4,}");

  private static final int MOST_DUMPS_DROPPED = 5;

  private final DynaRun job;
  private final DynaNames names;
  private final DynaLogs logs;
  private final DumpShelf shelf;
  private final TimeHistories histories;
  private final AtomicInteger dropped = new AtomicInteger();
  private volatile boolean ended;
  private SwitchFile switches;
  private @Nullable DumpWatch watch;
  private Instant askedAt = Instant.EPOCH;
  private long surveyedAt = System.nanoTime();
  private boolean last;
  private boolean sent;
  private boolean stopSent;
  private boolean repeated;
  private @Nullable String missing;

  LsDynaDumps(DynaRun job, DynaNames names, DynaLogs logs) {
    this.job = job;
    this.names = names;
    this.logs = logs;
    this.shelf = new DumpShelf(job, names);
    this.histories = new TimeHistories(job, names, shelf);
    this.switches = new SwitchFile(job, logs, Optional.empty());
  }

  synchronized void install(Optional<String> jobId) throws IOException {
    switches = new SwitchFile(job, logs, jobId);
    shelf.noteOld();
    histories.watch();
  }

  /** On every host: the solver has ended by itself. */
  void noteEnd() {
    ended = true;
  }

  @Override
  public Optional<Duration> firstAfter() {
    return Optional.of(DynaRun.time(job.settings().firstCheckpointAfter()));
  }

  @Override
  public synchronized void request(boolean isLast) throws IOException {
    last = isLast;
    watch = null;
    repeated = false;
    askedAt = Instant.now().minus(CLOCK_TICK);
    sent = word().isEmpty() || send();
  }

  private boolean send() throws IOException {
    boolean offered = switches.offer(word());
    stopSent |= last && offered;
    return offered;
  }

  private String word() {
    return last ? job.settings().stopSwitch() : job.settings().dumpSwitch();
  }

  @Override
  public synchronized Optional<Dump> poll(Surveyor hosts) throws IOException {
    sent = sent || send();
    switches.chase();
    if (last && sent && switches.isBeingObeyed()) {
      return Optional.empty();
    }
    if (last && sent && !switches.isWaiting()) {
      missing =
          "LS-DYNA took %s and went on. Check %s.".formatted(word(), job.setting("stopSwitch"));
    }
    DumpWatch current = watch;
    boolean sawStep = current != null && sent && !last && current.sawStep();
    if (System.nanoTime() - surveyedAt < SURVEY_EVERY.toNanos()) {
      return Optional.empty();
    }
    var now = new DumpSets(job.order().gang().ranks(), hosts.survey());
    surveyedAt = System.nanoTime();
    return choose(now, sawStep);
  }

  private Optional<Dump> choose(DumpSets now, boolean sawStep) throws IOException {
    // An earlier set will do where no fresh one can be asked for.
    boolean any = word().isEmpty() || missing != null || switches.isIgnored();
    List<String> sets =
        now.complete().stream()
            .filter(file -> any || !file.modified().isBefore(askedAt))
            .map(DumpFile::set)
            .toList();
    DumpWatch current = watch;
    if (sets.isEmpty()) {
      watch = null;
      noteIfMissing(now);
    } else if (current == null || sets.stream().noneMatch(set -> current.covers(set, now))) {
      watch = new DumpWatch(job.settings(), names, switches, now);
    } else {
      return sets.stream()
          .filter(set -> current.proves(set, now, sawStep))
          .findFirst()
          .map(this::dumpOf);
    }
    return Optional.empty();
  }

  private void noteIfMissing(DumpSets now) throws IOException {
    if (last || word().isEmpty() || switches.isWaiting() || !switches.isOverdue()) {
      return;
    }
    missing = whyMissing(now);
    // A solver may clear the file away as it starts. More tries could fill the disk with dumps.
    if (!repeated) {
      repeated = true;
      sent = send();
    }
  }

  private String whyMissing(DumpSets now) throws IOException {
    Optional<String> stranger =
        job.files().stream()
            .filter(name -> RANK_FILE.matcher(name).matches() && names.rankOf(name).isEmpty())
            .findFirst();
    if (stranger.isPresent()) {
      return "LS-DYNA wrote %s, which is not named like a dump. Check %s."
          .formatted(stranger.get(), job.setting("dumpName"));
    }
    return now.files().isEmpty()
        ? ("LS-DYNA took %s and wrote no dump. Check that no encrypted part of the deck turns"
                + " dumps off, and check %s.")
            .formatted(word(), job.setting("dumpSwitch"))
        : "Not every rank has written its part of the dump. Check the hosts' scratch space.";
  }

  /**
   * Says whether the solver may have got a switch to stop. One that is still waiting proves
   * nothing, as it may be the second.
   */
  synchronized boolean wasToldToStop() {
    return stopSent;
  }

  /** Every rank has returned, so nothing is half written. */
  @Override
  public synchronized Optional<Dump> leftBehind(Surveyor hosts) throws IOException {
    var now = new DumpSets(job.order().gang().ranks(), hosts.survey());
    Optional<Dump> dump = closingSet(now).map(this::dumpOf);
    if (dump.isEmpty()) {
      missing = whyMissing(now);
    }
    return dump;
  }

  @Override
  public synchronized Optional<Dump> atEnd(Surveyor hosts) throws IOException {
    shelf.keepLastFullDump();
    return closingSet(new DumpSets(job.order().gang().ranks(), hosts.survey()))
        .map(set -> new Dump(set, logs.positionOf(set)));
  }

  /** An earlier set won't do, as the outputs have gone on since. */
  private Optional<String> closingSet(DumpSets now) {
    return now.complete().stream()
        .findFirst()
        .map(DumpFile::set)
        .filter(set -> !logs.wentOnAfter(set));
  }

  private Dump dumpOf(String set) {
    if (!names.isRotated(set)) {
      missing = null;
    }
    return new Dump(set, logs.positionOf(set));
  }

  @Override
  public synchronized Optional<String> trouble() {
    if (!switches.isIgnored()) {
      return Optional.ofNullable(missing);
    }
    return Optional.of(
        "LS-DYNA goes on computing, and ignores the switch file %s. Check %s; some want %s."
            .formatted(switches.name(), job.setting("switchFile"), inOtherCase(switches.name())));
  }

  private static String inOtherCase(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return upper.equals(name) ? name.toLowerCase(Locale.ROOT) : upper;
  }

  // The next four take no lock here: the leader's own host answers while poll waits for it.

  @Override
  public List<DumpFile> survey() throws IOException {
    return shelf.survey();
  }

  @Override
  public boolean claim(Dump dump) throws IOException {
    if (!shelf.claim(dump.name())) {
      return false;
    }
    if (ended) {
      histories.claimAsTheyAre();
    } else if (!histories.claim(dump.name())) {
      shelf.drop(dump.name());
      if (dropped.incrementAndGet() % MOST_DUMPS_DROPPED == 0) {
        throw new IOException(
            ("After each of %d dumps LS-DYNA wrote to its time histories at once, so a resume"
                    + " would repeat rows. Raise the intervals of the deck's *DATABASE_ cards.")
                .formatted(MOST_DUMPS_DROPPED));
      }
      return false;
    }
    dropped.set(0);
    return true;
  }

  @Override
  public boolean isLaterThan(Dump dump, String path) {
    return histories.isLater(path);
  }

  @Override
  public Path outputAtDump(String path, Path file) {
    return histories.atDump(path, file);
  }

  @Override
  public synchronized void release() {
    watch = null;
  }

  @Override
  public boolean isDumpFile(String path) {
    return names.setOf(path).isPresent()
        || (names.isFullDump(path) && !shelf.isResult(path))
        || names.isSteering(path);
  }

  @Override
  public boolean belongsTo(Dump dump, String path) {
    return names.setOf(path).filter(dump.name()::equals).isPresent();
  }

  @Override
  public OptionalInt rankOf(String path) {
    return names.rankOf(path);
  }
}
