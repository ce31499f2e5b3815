package io.nightgrid.launcher.dialect.lammps.replay;

import static io.nightgrid.launcher.dialect.lammps.replay.LammpsResumeState.VERSION;
import static io.nightgrid.launcher.dialect.lammps.replay.LammpsScriptSession.STATE;
import static io.nightgrid.solverinput.lammps.LammpsSyntax.marked;

import io.nightgrid.launcher.dialect.lammps.replay.LammpsResumeState.Position;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.solverinput.lammps.LammpsCommand;
import io.nightgrid.solverinput.lammps.LammpsCommandResumeCheck;
import io.nightgrid.solverinput.lammps.LammpsOptions;
import io.nightgrid.solverinput.lammps.LammpsSyntax;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Answers the questions of an {@link InstrumentedLammpsScript}. A run is given as the user wrote
 * it. When a checkpoint is wanted, the run is halted, a restart file is written, and the rest of
 * the run follows with the same ramps.
 *
 * <p>The questions come in the order "begin", "ended", and at a checkpoint "written", "set-up" and
 * "ended" again. A resume joins at "set-up".
 */
final class LammpsRunDriver {
  private static final String ENDED = "ended $(step) $(dt) $(time)";
  private static final String SET_UP = "set-up";

  private final Path workDir;
  private final InstrumentedLammpsScript script;
  private final LammpsControlChannel channel;
  private final LammpsPauseRequest request;
  private final LammpsSettingsJournal journal = new LammpsSettingsJournal();
  private final LammpsLogRelay log;
  private final LammpsFixOutputAppender outputs;
  private final OptionalLong totalSteps;

  private volatile LammpsRunStage stage = new LammpsRunStage(0, false, 0, 0, 0, 0, true);
  private final AtomicLong stepsBefore = new AtomicLong();
  private volatile String pauseDelayReason = "";
  private Position position = new Position(0, "", "", false);
  private LammpsAveragingPeriod averaging = new LammpsAveragingPeriod(1, false);
  private List<String> afterSetUp = List.of();
  private Optional<String> unsafe = Optional.empty();
  private long haltEvery;
  private boolean skipsRuns;

  LammpsRunDriver(
      Path workDir,
      InstrumentedLammpsScript script,
      LammpsControlChannel channel,
      LammpsPauseRequest request) {
    this.workDir = workDir;
    this.script = script;
    this.channel = channel;
    this.request = request;
    this.log = new LammpsLogRelay(workDir);
    this.outputs = new LammpsFixOutputAppender(workDir);
    this.totalSteps = script.totalSteps();
  }

  void start(LammpsOptions options) throws IOException {
    options.variables().forEach(journal.variables::defineIndex);
    log.open(options.log(), false);
  }

  List<String> resume(LammpsResumeState state, LammpsOptions options) throws IOException {
    state.settings().forEach(journal::apply);
    stage = state.stage();
    position = state.position();
    stepsBefore.set(state.stepsBefore());
    log.open(state.log(), true);
    var replay = new LammpsReplayScript(workDir, journal, outputs, position);
    afterSetUp = replay.undelay();

    var lines = new ArrayList<String>();
    options.variables().keySet().forEach(name -> lines.add("variable %s delete".formatted(name)));
    lines.addAll(replay.lines(script.usesTime()));
    lines.addAll(haltFix());
    lines.add(stage.setUp());
    lines.addAll(LammpsControlChannel.ask(SET_UP));
    String label = InstrumentedLammpsScript.labelAfter(stage.number());
    lines.add("jump %s %s".formatted(LammpsControlChannel.SCRIPT, label));
    return lines;
  }

  void answer(String question) throws IOException, InterruptedException {
    String[] words = question.split(" ", 4);
    switch (words[0]) {
      case "begin" -> begin(Integer.parseInt(words[1]), Long.parseLong(words[2]), words[3]);
      case "ended" -> ended(Long.parseLong(words[1]), words[2], words[3]);
      case SET_UP -> continueRun();
      case "written" -> pause();
      default -> switchLog(LammpsSettingsJournal.parse(question));
    }
  }

  private void switchLog(LammpsCommand command) throws IOException {
    log.copyAll();
    List<String> answer = List.of();
    try {
      log.open(command.word(1), command.word(2).equals("append"));
    } catch (IOException e) {
      // LAMMPS fails likewise, and says why in its own words.
      answer = List.of(command.text());
    }
    channel.answer(answer);
  }

  private void begin(int number, long step, String text) throws IOException {
    for (String line : channel.takeJournal()) {
      LammpsCommand setting = journal.apply(line);
      unsafe = unsafe.or(() -> LammpsCommandResumeCheck.whyNotResumable(setting));
      if (setting.name().equals("clear")) {
        haltEvery = 0;
        skipsRuns = false;
      }
    }
    LammpsCommand command = LammpsSettingsJournal.parse(text);
    stepsBefore.addAndGet(stage.last() - stage.first());
    stage = LammpsRunStage.of(number, step, command);
    boolean setsUp = !LammpsRunStage.isOff(command, "pre");
    var lines = new ArrayList<>(setsUp ? haltFix() : List.of());
    boolean mayHalt = !stage.minimizes() && prepareDeformation(lines, setsUp);
    lines.add(text);
    pauseDelayReason = whyNoPauseSoon(mayHalt);
    request.allowHalt(mayHalt && unsafe.isEmpty());
    log.beginRun();
    channel.answerAndAsk(lines, ENDED);
  }

  /** Returns the command that makes the halting fix look only where no average is half taken. */
  private List<String> haltFix() {
    averaging = LammpsAveragingPeriod.of(journal.active("fix"), script::mayRead);
    long before = haltEvery;
    haltEvery = averaging.haltEvery();
    return haltEvery == before ? List.of() : List.of(LammpsControlChannel.haltFix(haltEvery));
  }

  /**
   * A whole run deforms the box that it begins with, but the rest of a run deforms the box in which
   * the fix was defined. Defining it again makes the two the same. Says whether they are.
   */
  private boolean prepareDeformation(List<String> lines, boolean setsUp) {
    Optional<LammpsCommand> deform =
        journal.active("fix").stream().filter(fix -> fix.isFix("deform")).findFirst();
    if (deform.isEmpty() || stage.rampStart() < stage.first()) {
      return true;
    }
    if (!setsUp || script.usesStart() || journal.hasLatticeAfter(deform.get())) {
      return false;
    }
    lines.add(marked(deform.get().text()));
    return true;
  }

  private String whyNoPauseSoon(boolean mayHalt) {
    if (unsafe.isPresent()) {
      return unsafe.get();
    }
    if (!mayHalt) {
      return stage.minimizes()
          ? "a minimization can't be interrupted"
          : "this run with fix deform can't be interrupted";
    }
    return averaging.period() > 1
        ? "its averaging fixes allow one only every %d steps%s"
            .formatted(averaging.period(), averaging.isRead() ? ", and not near a run's end" : "")
        : "";
  }

  private void ended(long step, String timestep, String time) throws IOException {
    request.allowHalt(false);
    outputs.copy();
    log.copyAll();
    LammpsLogRelay.Halts halts = log.endRun(step < stage.last());
    boolean haltedByLauncher = halts.byLauncher() && !halts.byInput();
    skipsRuns |= halts.byInput() && haltSkipsRuns();
    position = new Position(step, timestep, time, haltedByLauncher && step < stage.last());

    boolean pauses = request.isOpen() && mayPause();
    if (!pauses && !haltedByLauncher) {
      channel.answer(List.of());
      return;
    }
    var lines = new ArrayList<String>();
    if (haltedByLauncher) {
      // The halt has expired the timer, which would make LAMMPS skip every further run.
      lines.add(marked("timer timeout off"));
    }
    // Setting up again makes fix print repeat its row.
    journal.active("fix").stream()
        .filter(fix -> fix.isFix("print") && fix.output().isPresent())
        .forEach(fix -> lines.add(outputs.divert(fix)));
    lines.add(pauses ? "write_restart " + LammpsPauseControl.RESTART : stage.setUp());
    channel.answerAndAsk(lines, pauses ? "written" : SET_UP);
  }

  private boolean haltSkipsRuns() {
    return journal.active("fix").stream()
        .anyMatch(fix -> fix.isFix("halt") && !fix.after("error").orElse("").equals("continue"));
  }

  private boolean mayPause() {
    return unsafe.isEmpty()
        && !skipsRuns
        && !(script.usesTime() && (stage.minimizes() || position.step() == 0))
        && averaging.allowsPause(position.step(), stepsLeft());
  }

  private long stepsLeft() {
    return position.midRun() ? stage.last() - position.step() : 0;
  }

  private void pause() throws IOException, InterruptedException {
    var settings = new ArrayList<>(journal.variables.commands());
    journal.entries().forEach(entry -> settings.add(entry.text()));
    var state =
        new LammpsResumeState(
            VERSION, script.checksum(), stage, position, stepsBefore.get(), log.target(), settings);
    Files.writeString(workDir.resolve(STATE), VersionedJson.write(state) + "\n");
    request.hold(position.step());
    channel.answerAndAsk(List.of(marked(stage.setUp())), SET_UP);
  }

  private void continueRun() throws IOException {
    log.discard(position.midRun());
    outputs.discard();
    var lines = new ArrayList<>(afterSetUp.stream().map(LammpsSyntax::marked).toList());
    afterSetUp = List.of();
    if (position.midRun()) {
      lines.add(marked(stage.rest()));
      request.allowHalt(
          averaging.allowsPause(position.step(), stepsLeft() - averaging.haltEvery()));
      channel.answerAndAsk(lines, ENDED);
    } else {
      channel.answer(lines);
    }
  }

  /** Brings the log up to date in mid-run, for a job that may be ended with no checkpoint. */
  void copyLogSoFar() throws IOException {
    log.copyWholeLines();
  }

  /** Brings the outputs up to date once LAMMPS has ended. */
  void finish() throws IOException {
    outputs.copy();
    log.copyAll();
    log.endRun(false);
  }

  /** Returns why LAMMPS may be slow to pause; empty if nothing is known. Any thread may ask. */
  String pauseDelayReason() {
    return pauseDelayReason;
  }

  /** Returns how far the script is at a step of the present run. Any thread may ask. */
  OptionalDouble percentAt(long step) {
    LammpsRunStage now = stage;
    if (totalSteps.isEmpty() || step < now.first() || step > now.last()) {
      return OptionalDouble.empty();
    }
    long done = stepsBefore.get() + step - now.first();
    return OptionalDouble.of(Math.min(100, 100.0 * done / totalSteps.getAsLong()));
  }
}
