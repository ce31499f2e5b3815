package io.nightgrid.launcher.dialect.custom;

import static io.nightgrid.launcher.dialect.custom.CustomDumpFileScanner.SET_ORDER;

import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RankCheckpointRequest;
import io.nightgrid.launcher.dialect.RankDumpFile;
import io.nightgrid.launcher.process.RankProcessTable;
import io.nightgrid.protocol.order.CustomDialectOrder;
import io.nightgrid.storage.checkpoint.SolverDump;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The checkpoints of a Custom dialect: those that it is asked for, or else its own writes. */
final class CustomDumpProtocol implements DumpProtocol {
  private static final String NAME_PREFIX = "files ";

  private final CustomDialectOrder.@Nullable Checkpoint declared;
  private final Optional<RankCheckpointRequest> request;
  private final CustomDumpFileScanner files;
  private final RankProcessTable processes;
  private final CustomStepRunner steps;
  private final Duration newestSetTimeout;
  private final BackoffPollTimer timer = new BackoffPollTimer(Duration.ofSeconds(5));
  private final CompleteDumpDetector detector = new CompleteDumpDetector();

  private volatile List<RankDumpFile> lastListed = List.of();
  private volatile boolean asked;
  private volatile boolean everAsked;
  private boolean last;
  private long requestedAt;
  private @Nullable String wanted;
  private List<RankDumpFile> taken = List.of();

  /** After {@code newestSetTimeout}, an older set is accepted in place of the newest. */
  CustomDumpProtocol(
      CustomDialectOrder.@Nullable Checkpoint declared,
      CustomDumpFileScanner files,
      RankProcessTable processes,
      CustomStepRunner steps,
      Duration newestSetTimeout) {
    this.declared = declared;
    this.request =
        Optional.ofNullable(declared)
            .filter(how -> how.signal() != null || how.requestFile() != null)
            .map(how -> new RankCheckpointRequest(how.signal(), how.requestFile(), false, true));
    this.files = files;
    this.processes = processes;
    this.steps = steps;
    this.newestSetTimeout = newestSetTimeout;
  }

  /** Returns the set of which a dump consists, unless it only marks the solver's start or end. */
  static Optional<String> setOf(SolverDump dump) {
    return Optional.of(dump.name())
        .filter(name -> name.startsWith(NAME_PREFIX))
        .map(name -> name.substring(NAME_PREFIX.length()));
  }

  /** Forgets the run before, as the solver is about to start. */
  void reset() throws IOException {
    asked = false;
    everAsked = false;
    taken = List.of();
    files.ignorePresent();
  }

  boolean wasAsked() {
    return everAsked;
  }

  @Override
  public Frequency frequency() {
    return declared == null ? Frequency.NEVER : Frequency.PERIODIC;
  }

  @Override
  public String adviceWhenOverdue() {
    return request.isEmpty()
        ? "Its own writes are its checkpoints, so have the input write more often."
        : asked
            ? "Check that this kind of run writes checkpoints."
            : "Not every rank has a handler for the Solver's signal.";
  }

  @Override
  public void request(boolean isLast) {
    last = isLast;
    requestedAt = System.nanoTime();
    wanted = null;
    timer.restart();
  }

  @Override
  public Optional<RankCheckpointRequest> pendingRequest() {
    return asked ? Optional.empty() : request;
  }

  @Override
  public void onRanksRequested() throws IOException {
    files.ignorePresent();
    asked = true;
    everAsked = true;
  }

  @Override
  public Optional<SolverDump> poll(GangDumpLister hosts) throws IOException {
    if (pendingRequest().isPresent() || !timer.isDue()) {
      return Optional.empty();
    }
    OptionalDouble percentDone = steps.measureProgress();
    List<RankDumpFile> listing = hosts.listDumpFiles();
    if (wanted == null && !listing.isEmpty()) {
      wanted = CompleteDumpDetector.sets(listing).lastKey();
    }
    var whole = detector.newestComplete(listing, percentDone).filter(this::isAcceptable);
    if (whole.isPresent()) {
      taken = whole.get();
      asked = false;
    }
    return whole.map(parts -> dumpOf(parts.get(0).set()));
  }

  /** A job that is stopping saves its newest set again, as that brings its outputs up to date. */
  private boolean isAcceptable(List<RankDumpFile> parts) {
    String set = parts.get(0).set();
    boolean isNew =
        taken.isEmpty()
            || (SET_ORDER.compare(set, taken.get(0).set()) >= 0 && (last || !parts.equals(taken)));
    boolean isNewest = wanted == null || SET_ORDER.compare(set, wanted) >= 0;
    return isNew && (isNewest || System.nanoTime() - requestedAt > newestSetTimeout.toNanos());
  }

  @Override
  public Optional<SolverDump> dumpAfterStop(GangDumpLister hosts) throws IOException {
    return hosts.listDumpFiles().stream().map(RankDumpFile::set).max(SET_ORDER).map(this::dumpOf);
  }

  private SolverDump dumpOf(String set) {
    OptionalDouble percent = steps.latestProgress();
    String unnumbered =
        percent.isPresent()
            ? String.format(Locale.ROOT, "about %.0f%%", percent.getAsDouble())
            : "the solver's last write";
    return new SolverDump(NAME_PREFIX + set, set.isEmpty() ? unnumbered : "step or time " + set);
  }

  @Override
  public List<RankDumpFile> listDumpFiles() throws IOException {
    lastListed = files.listNewestSets(processes.openFiles());
    return lastListed;
  }

  @Override
  public boolean claim(SolverDump dump) throws IOException {
    Optional<String> set = setOf(dump);
    var listed = lastListed.stream().filter(part -> set.equals(Optional.of(part.set()))).toList();
    return set.isEmpty() || listed.equals(files.partsOf(set.get()));
  }

  @Override
  public boolean isDumpFile(String path) {
    return request.filter(how -> path.equals(how.file())).isPresent();
  }

  @Override
  public boolean filesAreOutputs() {
    return true;
  }

  @Override
  public boolean belongsTo(SolverDump dump, String path) {
    return setOf(dump).filter(set -> files.setOf(path).equals(Optional.of(set))).isPresent();
  }

  @Override
  public boolean isLaterThan(SolverDump dump, String path) {
    return setOf(dump).filter(set -> files.isLaterThan(set, path)).isPresent();
  }

  @Override
  public OptionalInt rankOf(String path) {
    return files.rankOf(path);
  }
}
