package io.nightgrid.launcher.dialect.lammps;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.dialect.lammps.replay.LammpsPauseControl;
import io.nightgrid.launcher.dialect.lammps.replay.LammpsScriptSession;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.solverinput.lammps.LammpsInput;
import io.nightgrid.solverinput.lammps.LammpsResumeObstacle;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * LAMMPS. An input that can be replayed runs in a {@link LammpsScriptSession}. Any other runs as it
 * is, and has checkpoints only if it pauses and resumes by itself.
 */
public final class LammpsDialect implements Dialect {
  private static final String LOG = "log.lammps";

  private final RunOrder order;
  private final JobOrder job;
  private final MainInputPath script;
  private final Path workDir;
  private final LammpsOutsideFileStager outsideFiles;
  private final LammpsSelfPausingInput selfPausing;
  private final LammpsDumpProtocol dumps;
  private final LammpsOutputParser output;
  private volatile Optional<LammpsScriptSession> session = Optional.empty();
  private volatile Optional<LammpsResumeObstacle> obstacle = Optional.empty();
  private boolean extendsAnotherJob;

  public LammpsDialect(RunOrder order, RunDirectoryLayout layout) throws JobSetupException {
    this.order = order;
    this.job = order.job();
    this.script = scriptOf(job, layout.input());
    this.workDir = layout.workDir();
    this.outsideFiles = LammpsOutsideFileStager.of(layout);
    this.selfPausing = new LammpsSelfPausingInput(workDir);
    this.dumps = new LammpsDumpProtocol(workDir, selfPausing);
    this.output = new LammpsOutputParser(script.name(), this::percentAt);
  }

  /** A restart deck is run in place of the input, from the input's folder, in every attempt. */
  private static MainInputPath scriptOf(JobOrder job, MainInputPath input)
      throws JobSetupException {
    JobOrder.RestartFrom from = job.restartFrom();
    if (from == null || from.deck() == null) {
      return input;
    }
    Path deck = MainInputPath.parseDeck(from.deck());
    return new MainInputPath(input.folder(), input.folder().relativize(deck).toString());
  }

  @Override
  public void stage() throws IOException, JobSetupException {
    String folder = job.storage().path();
    if (folder != null && !script.isNone()) {
      Path original = Path.of(folder).resolve(script.folder()).toRealPath();
      outsideFiles.copy(original, read(original).files());
    }
  }

  @Override
  public void stageRestart(@Nullable Path deck) throws IOException, JobSetupException {
    stage();
    extendsAnotherJob = true;
  }

  private LammpsInput read(Path folder) {
    return LammpsInput.read(folder, folder.resolve(script.name()), job.args());
  }

  @Override
  public List<String> prepare(@Nullable SolverDump from) throws IOException, JobSetupException {
    checkJob();
    outsideFiles.putInPlace();
    selfPausing.install();
    LammpsInput input = read(workDir);
    obstacle = input.obstacle();
    boolean isInstrumented = input.canBeReplayed() && dumps().isPresent();
    boolean replays = from != null && replays(from, input, isInstrumented);
    boolean readsRestartFile = from != null && !replays;
    // A script that begins at its first line starts its log afresh, which would lose the old one.
    if (readsRestartFile && Files.exists(workDir.resolve(LOG))) {
      FileSystemUtil.moveToNumberedName(workDir.resolve(LOG));
    }
    var arguments = new ArrayList<>(isInstrumented ? List.of() : List.of("-in", script.name()));
    arguments.addAll(variables(readsRestartFile));
    arguments.addAll(job.args());
    if (isInstrumented && order.isLeader()) {
      var opened = new LammpsScriptSession(workDir, input, order.checkpoint().every());
      opened.open(arguments, replays);
      session = Optional.of(opened);
    }
    arguments.addAll(isInstrumented ? LammpsScriptSession.options(replays) : List.of());
    dumps.use(session.isPresent() ? session.get() : selfPausing, input.pausesItself());
    return arguments;
  }

  private void checkJob() throws JobSetupException {
    if (script.isNone()) {
      throw new JobSetupException("A LAMMPS job needs an input script. Name it in spec.input.");
    }
    // Words after a -var would be taken as more values of that variable.
    if (!job.args().isEmpty() && !job.args().get(0).startsWith("-")) {
      throw new JobSetupException(
          "LAMMPS takes options, but spec.args begins with \"%s\". Write, say, [-var, name, value]."
              .formatted(job.args().get(0)));
    }
  }

  /** Says whether the script goes on from a dump's place in it, and not from its first line. */
  private boolean replays(SolverDump from, LammpsInput input, boolean isInstrumented)
      throws JobSetupException {
    JobOrder.RestartFrom other = job.restartFrom();
    boolean hasDeck = other != null && other.deck() != null;
    if (from.name().equals(LammpsPauseControl.RESTART)
        || (extendsAnotherJob && (hasDeck || input.pausesItself()))) {
      return false;
    }
    if (from.name().equals(LammpsDumpProtocol.END)) {
      throw new JobSetupException(
          "The job that spec.restartFrom names has run its whole input. Give a restart deck that"
              + " reads a restart or data file which that job wrote.");
    }
    if (!isInstrumented) {
      throw new JobSetupException(
          "The checkpoint can't be resumed, as the input or its options have changed. "
              + whyNoCheckpoint().orElse("Put them back, or submit the job anew."));
    }
    return true;
  }

  /** Returns the variables with which an input can pause and resume by itself. */
  private static List<String> variables(boolean readsRestartFile) {
    var options = new ArrayList<String>();
    options.addAll(List.of("-var", "nightgrid_resume", readsRestartFile ? "1" : "0"));
    options.addAll(List.of("-var", "nightgrid_restart", LammpsPauseControl.RESTART));
    options.addAll(List.of("-var", "nightgrid_pause", LammpsSelfPausingInput.PAUSE));
    return options;
  }

  @Override
  public Optional<DumpProtocol> dumps() {
    boolean isWanted = job.checkpointing().mode() != JobOrder.Checkpointing.Mode.NONE;
    return isWanted && obstacle.isEmpty() ? Optional.of(dumps) : Optional.empty();
  }

  @Override
  public Optional<String> whyNoCheckpoint() {
    String folder = workDir + "/";
    return obstacle.map(
        found -> found.location().toString().replace(folder, "") + ": " + found.reason() + ".");
  }

  @Override
  public Optional<AttemptVerdict> reasonToAbort() {
    String prefix = "The launcher could not give LAMMPS its next command: ";
    Optional<String> failure = session.flatMap(LammpsScriptSession::failure);
    return failure.map(why -> AttemptVerdict.interrupted(prefix + why));
  }

  @Override
  public void onOutputLine(String line) {
    output.onOutputLine(line);
  }

  private OptionalDouble percentAt(long step) {
    return session.map(open -> open.percentAt(step)).orElse(OptionalDouble.empty());
  }

  @Override
  public OptionalDouble percentDone() {
    return output.percentDone();
  }

  @Override
  public void collectOutputs() throws IOException {
    if (session.isPresent()) {
      session.get().finish();
    }
  }

  @Override
  public AttemptVerdict classifyExit(SolverExit exit) {
    return output.classifyExit(exit);
  }
}
