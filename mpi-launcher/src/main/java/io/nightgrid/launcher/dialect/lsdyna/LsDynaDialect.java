package io.nightgrid.launcher.dialect.lsdyna;

import static io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext.optionName;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.LicenseServerClient;
import io.nightgrid.launcher.dialect.RankError;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.dialect.lsdyna.dump.LsDynaDumpProtocol;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaFileNames;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaLogMonitor;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaLogParser;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.solverinput.lsdyna.LsDynaDeck;
import io.nightgrid.solverinput.lsdyna.control.DeckTerminationCriteria;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.syntax.FortranNumberParser;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs MPP LS-DYNA on the user's unedited deck. */
public final class LsDynaDialect implements Dialect {

  private final LsDynaJobContext job;
  private final LsDynaFileNames names;
  private final LsDynaLogMonitor logs;
  private final LsDynaDumpProtocol dumps;
  private final LsDynaDeckStager stager;
  private final LstcLicenseQueueMonitor licenseQueue;
  private volatile @Nullable LsDynaDeck deck;
  private volatile DeckTerminationCriteria termination =
      new DeckTerminationCriteria(null, List.of());
  private volatile boolean resumed;
  private volatile boolean readsRestartDeck;

  public LsDynaDialect(RunOrder order, RunDirectoryLayout layout) {
    this.job = new LsDynaJobContext(order, layout.input(), layout.root(), layout.workDir());
    this.names =
        new LsDynaFileNames(job.settings(), job.option("d").orElse(job.settings().dumpName()));
    this.logs = new LsDynaLogMonitor(job, names);
    this.dumps = new LsDynaDumpProtocol(job, names, logs);
    this.stager = new LsDynaDeckStager(job);
    this.licenseQueue = new LstcLicenseQueueMonitor(job);
  }

  @Override
  public List<Path> libraries(Path executable) throws IOException, JobSetupException {
    return new LsDynaLibraryPinner(job).ofBuild(executable);
  }

  @Override
  public void stage() throws IOException, JobSetupException {
    deck = stager.stage();
    removeLeftovers(job.option("r"));
  }

  @Override
  public void stageRestart(@Nullable Path restartDeck) throws IOException, JobSetupException {
    if (restartDeck != null) {
      stager.stageRestart(restartDeck);
    }
    readsRestartDeck = restartDeck != null;
    removeLeftovers(Optional.empty());
  }

  /** Removes what a run by hand has left. Only a dump that the job itself names is an input. */
  private void removeLeftovers(Optional<String> own) throws IOException {
    for (String name : job.files()) {
      Optional<String> set = names.setOf(name);
      boolean stale = set.isPresent() && !own.equals(set) && !own.equals(Optional.of(name));
      boolean isSwitchInAnyCase = name.equalsIgnoreCase(job.settings().switchFile());
      if (stale || names.isLog(name) || names.isControlFile(name) || isSwitchInAnyCase) {
        Files.delete(job.workDir().resolve(name));
      }
    }
  }

  @Override
  public List<String> prepare(@Nullable SolverDump from) throws IOException, JobSetupException {
    resumed = from != null;
    if (from != null) {
      new LsDynaLibraryPinner(job).check();
      logs.rotate();
      // Read only for the end time and the job id. The dump holds the model, so an include that is
      // missing on this host doesn't matter.
      Path main = job.workDir().resolve(job.input().name());
      deck = job.order().isLeader() ? LsDynaDeck.read(main) : null;
    }
    Optional<LsDynaDeck> read = Optional.ofNullable(deck);
    read.ifPresent(main -> termination = terminationOf(main));
    dumps.install(job.option("jobid").or(() -> read.map(known -> known.header().jobId())));
    return from == null ? startArguments(read.orElseThrow()) : resumeArguments(from);
  }

  /** A restart deck and the command line each override the end time, and may add criteria. */
  private DeckTerminationCriteria terminationOf(LsDynaDeck main) {
    Double time = main.termination().time();
    var criteria = new LinkedHashSet<>(main.termination().otherCriteria());
    Path restartDeck = job.workDir().resolve(LsDynaDeckStager.RESTART_DECK);
    if (resumed && Files.exists(restartDeck)) {
      DeckTerminationCriteria changed = LsDynaDeck.read(restartDeck).termination();
      time = changed.time() == null ? time : changed.time();
      criteria.addAll(changed.otherCriteria());
    }
    Optional<String> given = job.option("endtime");
    if (given.isPresent()) {
      time = FortranNumberParser.parse(given.get()).stream().boxed().findFirst().orElse(null);
    }
    job.option("ncycle").ifPresent(cycles -> criteria.add("ncycle=" + cycles));
    return new DeckTerminationCriteria(time, List.copyOf(criteria));
  }

  private List<String> startArguments(LsDynaDeck read) {
    String input = stager.needsWrapper(read) ? LsDynaDeckStager.WRAPPER : job.input().name();
    return Stream.concat(Stream.of("i=" + input), options()).toList();
  }

  private List<String> resumeArguments(SolverDump from) {
    var omitted = new HashSet<>(Set.of("r", "n"));
    job.settings().omitOnResume().forEach(option -> omitted.add(optionName(option)));
    var arguments = new ArrayList<>(List.of("r=" + from.name() + job.settings().resumeSuffix()));
    // The restart deck is read only once, since later dumps hold its changes.
    if (readsRestartDeck) {
      arguments.add("i=" + LsDynaDeckStager.RESTART_DECK);
    }
    options().filter(option -> !omitted.contains(optionName(option))).forEach(arguments::add);
    return arguments;
  }

  private Stream<String> options() {
    return Stream.concat(
        Stream.of("p=" + LsDynaDeckStager.PFILE),
        job.order().job().args().stream().filter(option -> !optionName(option).equals("p")));
  }

  @Override
  public Optional<DumpProtocol> dumps() {
    return Optional.of(dumps);
  }

  @Override
  public Optional<String> whyNoCheckpoint() {
    if (job.hasNoDumpOption()) {
      return Optional.of("d=nodump in spec.args turns dumps off. Remove it.");
    }
    return Stream.ofNullable(deck)
        .flatMap(read -> read.problems().stream())
        .filter(problem -> problem.kind() == DeckProblem.Kind.DUMPS_DISABLED)
        .map(DeckProblem::toString)
        .findFirst();
  }

  @Override
  public Optional<AttemptVerdict> reasonToAbort() {
    boolean queued = logs.recentSummary().steps() == 0 && licenseQueue.isThisRunQueued();
    String message =
        "The licence server has queued LS-DYNA, as too few licences are free."
            + " The job gives its hosts back while it waits.";
    return queued
        ? Optional.of(new AttemptVerdict(Kind.LICENSE_DENIED, message))
        : Optional.empty();
  }

  @Override
  public Optional<LicenseServerClient> licenseServer() {
    return LstcLicenseServerClient.of(job);
  }

  @Override
  public void onOutputLine(String line) {
    logs.onOutputLine(line);
  }

  @Override
  public OptionalDouble percentDone() {
    Double end = termination.time();
    LsDynaLogParser.Summary summary = logs.recentSummary();
    return end == null || end <= 0 || summary.steps() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.min(100, 100 * summary.time() / end));
  }

  @Override
  public void collectOutputs() throws IOException {
    dumps.onSolverExit();
  }

  @Override
  public List<RankError> rankErrors() throws IOException {
    return logs.rankErrors();
  }

  @Override
  public AttemptVerdict classifyExit(SolverExit exit) {
    return new LsDynaExitClassifier(
            job, termination, logs.currentSummary(), resumed, dumps.wasToldToStop())
        .classify(exit);
  }
}
