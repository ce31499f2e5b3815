package io.nightgrid.launcher.dialect.lammps.replay;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.solverinput.lammps.LammpsInput;
import io.nightgrid.solverinput.lammps.LammpsOptions;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** One LAMMPS process that runs an unedited input under the launcher's control, on the leader. */
public final class LammpsScriptSession implements LammpsPauseControl {
  /** The file that, with the restart file, makes a checkpoint. */
  public static final String STATE = "nightgrid.state";

  private final Path workDir;
  private final InstrumentedLammpsScript script;
  private final LammpsControlChannel channel;
  private final LammpsPauseRequest request;
  private final LammpsRunDriver driver;
  private final Duration explainDelayAfter;
  private volatile Optional<String> failure = Optional.empty();

  /**
   * Takes an input that {@linkplain LammpsInput#canBeReplayed can be replayed}.
   *
   * @param explainDelayAfter how long a request may be open before its delay is explained
   */
  public LammpsScriptSession(Path workDir, LammpsInput input, Duration explainDelayAfter) {
    this.workDir = workDir;
    this.explainDelayAfter = explainDelayAfter;
    this.script = new InstrumentedLammpsScript(input.commands(), input.usesTime());
    this.channel = new LammpsControlChannel(workDir);
    this.request = new LammpsPauseRequest(channel);
    this.driver = new LammpsRunDriver(workDir, script, channel, request);
  }

  /** Returns the options that make LAMMPS run the session's script. They come after the job's. */
  public static List<String> options(boolean resumes) {
    String script = resumes ? LammpsControlChannel.RESUME : LammpsControlChannel.SCRIPT;
    return List.of("-in", script, "-log", LammpsControlChannel.LOG);
  }

  /** Writes the script, and begins to answer it. {@code args} are LAMMPS's other options. */
  public void open(List<String> args, boolean resumes) throws IOException, JobSetupException {
    channel.create();
    channel.write(LammpsControlChannel.SCRIPT, script.lines());
    LammpsOptions options = LammpsOptions.parse(args);
    if (resumes) {
      channel.write(LammpsControlChannel.RESUME, driver.resume(readState(), options));
    } else {
      driver.start(options);
    }
    DaemonThreads.start("lammps-script", this::serve);
  }

  private LammpsResumeState readState() throws IOException, JobSetupException {
    LammpsResumeState state;
    try {
      String text = Files.readString(workDir.resolve(STATE));
      state = VersionedJson.read(text, LammpsResumeState.class, LammpsResumeState.VERSION);
    } catch (WireFormatException e) {
      throw new JobSetupException(String.valueOf(e.getMessage()), e);
    }
    if (!state.script().equals(script.checksum())) {
      throw new JobSetupException(
          "The input, or a script that it includes, differs from the one that the checkpoint was"
              + " taken with. Put that one back, or submit the job anew.");
    }
    return state;
  }

  private void serve() {
    try {
      while (true) {
        driver.answer(channel.awaitQuestion());
      }
    } catch (IOException e) {
      failure = Optional.of(FileSystemUtil.describe(e));
    } catch (InterruptedException | RuntimeException e) {
      failure = Optional.of(e.toString());
    }
  }

  /** Says why LAMMPS gets no more answers, and so must be ended. */
  public Optional<String> failure() {
    return failure;
  }

  public void finish() throws IOException {
    driver.finish();
  }

  public OptionalDouble percentAt(long step) {
    return driver.percentAt(step);
  }

  @Override
  public String dumpName() {
    return STATE;
  }

  @Override
  public void request(boolean last) throws IOException {
    request.open(last);
  }

  @Override
  public OptionalLong pausedAt() throws IOException {
    if (request.isLast()) {
      driver.copyLogSoFar();
    }
    return request.pausedAt();
  }

  @Override
  public void release() {
    request.release();
  }

  @Override
  public Optional<String> problem() {
    String message =
        "LAMMPS has not taken the checkpoint that is due, as %s. See docs/engineers/solvers.md.";
    return Optional.of(driver.pauseDelayReason())
        .filter(why -> !why.isEmpty() && request.isOlderThan(explainDelayAfter))
        .map(message::formatted);
  }
}
