package io.nightgrid.launcher.dialect.lsdyna.dump;

import io.nightgrid.common.DurationParser;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RankDumpFile;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaFileNames;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaLogMonitor;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.checkpoint.SolverDump;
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
public final class LsDynaDumpProtocol implements DumpProtocol {
  private static final Duration LISTING_PERIOD = Duration.ofMillis(200);

  /** The kernel stamps files by a clock that may be a tick behind. */
  private static final Duration CLOCK_TICK = Duration.ofMillis(10);

  private static final Pattern RANK_FILE = Pattern.compile(".*\\.\\d{4,}");

  private static final int MAX_DROPPED_DUMPS = 5;

  private final LsDynaJobContext job;
  private final LsDynaFileNames names;
  private final LsDynaLogMonitor logs;
  private final LsDynaDumpFolder dumpFolder;
  private final LsDynaTimeHistoryTracker histories;
  private final AtomicInteger dropped = new AtomicInteger();
  private volatile boolean ended;
  private LsDynaSwitchFile switches;
  private @Nullable LsDynaDumpCompletionCheck completionCheck;
  private Instant askedAt = Instant.EPOCH;
  private long listedAt = System.nanoTime();
  private boolean last;
  private boolean sent;
  private boolean stopSent;
  private boolean repeated;
  private @Nullable String whyNoDump;

  public LsDynaDumpProtocol(LsDynaJobContext job, LsDynaFileNames names, LsDynaLogMonitor logs) {
    this.job = job;
    this.names = names;
    this.logs = logs;
    this.dumpFolder = new LsDynaDumpFolder(job, names);
    this.histories = new LsDynaTimeHistoryTracker(job, names, dumpFolder);
    this.switches = new LsDynaSwitchFile(job, logs, Optional.empty());
  }

  public synchronized void install(Optional<String> jobId) throws IOException {
    switches = new LsDynaSwitchFile(job, logs, jobId);
    dumpFolder.recordInitialFiles();
    histories.watch();
  }

  public void onSolverExit() throws IOException {
    ended = true;
    // A job that takes no checkpoints is never asked for its last dump.
    if (job.order().job().checkpointing().mode() == JobOrder.Checkpointing.Mode.NONE) {
      dumpFolder.keepLastFullDump();
    }
  }

  @Override
  public Optional<Duration> firstCheckpointDelay() {
    return Optional.of(DurationParser.parse(job.settings().firstCheckpointAfter()));
  }

  @Override
  public synchronized void request(boolean isLast) throws IOException {
    last = isLast;
    completionCheck = null;
    repeated = false;
    askedAt = Instant.now().minus(CLOCK_TICK);
    sent = switchText().isEmpty() || send();
  }

  private boolean send() throws IOException {
    boolean offered = switches.trySend(switchText());
    stopSent |= last && offered;
    return offered;
  }

  private String switchText() {
    return last ? job.settings().stopSwitch() : job.settings().dumpSwitch();
  }

  @Override
  public synchronized Optional<SolverDump> poll(GangDumpLister hosts) throws IOException {
    sent = sent || send();
    switches.signalIfIgnored();
    if (last && sent && switches.isBeingObeyed()) {
      return Optional.empty();
    }
    if (last && sent && !switches.isWaiting()) {
      whyNoDump =
          "LS-DYNA took %s and went on. Check %s."
              .formatted(switchText(), job.describeSetting("stopSwitch"));
    }
    LsDynaDumpCompletionCheck current = completionCheck;
    boolean sawStep = current != null && sent && !last && current.sawStep();
    if (System.nanoTime() - listedAt < LISTING_PERIOD.toNanos()) {
      return Optional.empty();
    }
    LsDynaDumpListing now = listAllRanks(hosts);
    listedAt = System.nanoTime();
    return choose(now, sawStep);
  }

  private LsDynaDumpListing listAllRanks(GangDumpLister hosts) throws IOException {
    return new LsDynaDumpListing(job.order().gang().ranks(), hosts.listDumpFiles());
  }

  private Optional<SolverDump> choose(LsDynaDumpListing now, boolean sawStep) throws IOException {
    // An earlier set is accepted where no new one can be asked for.
    boolean acceptsEarlierSet = switchText().isEmpty() || whyNoDump != null || switches.isIgnored();
    List<String> sets =
        now.setsBegunByAllRanks().stream()
            .filter(file -> acceptsEarlierSet || !file.modified().isBefore(askedAt))
            .map(RankDumpFile::set)
            .toList();
    LsDynaDumpCompletionCheck current = completionCheck;
    if (sets.isEmpty()) {
      completionCheck = null;
      reportIfMissing(now);
    } else if (current == null || sets.stream().noneMatch(set -> current.isUnchanged(set, now))) {
      completionCheck = new LsDynaDumpCompletionCheck(job.settings(), names, switches, now);
    } else {
      return sets.stream()
          .filter(set -> current.isComplete(set, now, sawStep))
          .findFirst()
          .map(this::dumpOf);
    }
    return Optional.empty();
  }

  private void reportIfMissing(LsDynaDumpListing now) throws IOException {
    if (last || switchText().isEmpty() || switches.isWaiting() || !switches.isOverdue()) {
      return;
    }
    whyNoDump = whyMissing(now);
    // A solver may clear the file away as it starts. More tries could fill the disk with dumps.
    if (!repeated) {
      repeated = true;
      sent = send();
    }
  }

  private String whyMissing(LsDynaDumpListing now) throws IOException {
    for (String name : job.files()) {
      if (RANK_FILE.matcher(name).matches() && names.rankOf(name).isEmpty()) {
        return "LS-DYNA wrote %s, which is not named like a dump. Check %s."
            .formatted(name, job.describeSetting("dumpName"));
      }
    }
    return now.files().isEmpty()
        ? ("LS-DYNA took %s and wrote no dump. Check that no encrypted part of the deck turns"
                + " dumps off, and check %s.")
            .formatted(switchText(), job.describeSetting("dumpSwitch"))
        : "Not every rank has written its part of the dump. Check the hosts' scratch space.";
  }

  /**
   * Says whether the solver may have got a switch to stop. One that is still waiting proves
   * nothing, as it may be the second.
   */
  public synchronized boolean wasToldToStop() {
    return stopSent;
  }

  /** Every rank has returned, so nothing is half written. */
  @Override
  public synchronized Optional<SolverDump> dumpAfterStop(GangDumpLister hosts) throws IOException {
    LsDynaDumpListing now = listAllRanks(hosts);
    Optional<SolverDump> dump = closingSet(now).map(this::dumpOf);
    if (dump.isEmpty()) {
      whyNoDump = whyMissing(now);
    }
    return dump;
  }

  @Override
  public synchronized Optional<SolverDump> dumpAfterFinish(GangDumpLister hosts)
      throws IOException {
    dumpFolder.keepLastFullDump();
    return closingSet(listAllRanks(hosts)).map(set -> new SolverDump(set, logs.positionOf(set)));
  }

  /** Returns the newest set, unless the solver went on after it and so changed its outputs. */
  private Optional<String> closingSet(LsDynaDumpListing now) {
    Optional<String> newest = now.setsBegunByAllRanks().stream().findFirst().map(RankDumpFile::set);
    return newest.filter(set -> !logs.advancedPast(set));
  }

  private SolverDump dumpOf(String set) {
    if (!names.isRotated(set)) {
      whyNoDump = null;
    }
    return new SolverDump(set, logs.positionOf(set));
  }

  @Override
  public synchronized Optional<String> problem() {
    if (!switches.isIgnored()) {
      return Optional.ofNullable(whyNoDump);
    }
    return Optional.of(
        "LS-DYNA goes on computing, and ignores the switch file %s. Check %s; some want %s."
            .formatted(
                switches.name(), job.describeSetting("switchFile"), inOtherCase(switches.name())));
  }

  private static String inOtherCase(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    return upper.equals(name) ? name.toLowerCase(Locale.ROOT) : upper;
  }

  // The next four methods take no lock, because the leader's own host answers while poll waits.

  @Override
  public List<RankDumpFile> listDumpFiles() throws IOException {
    return dumpFolder.listNewFiles();
  }

  @Override
  public boolean claim(SolverDump dump) throws IOException {
    if (!dumpFolder.claim(dump.name())) {
      return false;
    }
    if (ended) {
      histories.useCurrentFiles();
    } else if (!histories.claim(dump.name())) {
      dumpFolder.deleteSet(dump.name());
      if (dropped.incrementAndGet() % MAX_DROPPED_DUMPS == 0) {
        throw new IOException(
            ("After each of %d dumps LS-DYNA wrote to its time histories at once, so a resume"
                    + " would repeat rows. Raise the intervals of the deck's *DATABASE_ cards.")
                .formatted(MAX_DROPPED_DUMPS));
      }
      return false;
    }
    dropped.set(0);
    return true;
  }

  @Override
  public boolean isLaterThan(SolverDump dump, String path) {
    return histories.isLater(path);
  }

  /** A plot file goes on from the dump's place in it, and a binout links to each new part. */
  @Override
  public boolean mayRewrite(String path) {
    return !names.mayBeHistory(path) || names.rankOf(path).isPresent();
  }

  @Override
  public Path outputAtDump(String path, Path file) {
    return histories.atDump(path, file);
  }

  @Override
  public synchronized void release() {
    completionCheck = null;
  }

  @Override
  public boolean isDumpFile(String path) {
    return names.setOf(path).isPresent()
        || (names.isFullDump(path) && !dumpFolder.isResult(path))
        || names.isControlFile(path);
  }

  @Override
  public boolean belongsTo(SolverDump dump, String path) {
    return names.setOf(path).filter(dump.name()::equals).isPresent();
  }

  @Override
  public OptionalInt rankOf(String path) {
    return names.rankOf(path);
  }
}
