package io.nightgrid.guard.service;

import io.nightgrid.guard.win32.GuardPipe;
import io.nightgrid.guard.win32.WindowsMachine;
import io.nightgrid.guard.win32.WindowsProcess;
import io.nightgrid.guard.wsl.GuestRun;
import io.nightgrid.guard.wsl.SelfCheck;
import io.nightgrid.guard.wsl.WslDistribution;
import io.nightgrid.protocol.guard.GuardReading;
import io.nightgrid.protocol.guard.GuardStream;
import io.nightgrid.protocol.guard.GuestReport;
import io.nightgrid.protocol.guard.GuestStopCause;
import io.nightgrid.protocol.policy.DesktopPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The service's loop: it senses Windows, and starts, informs and ends the virtual machine. A sensor
 * that fails ends the process. The agent then kills its job, and Windows starts the guard again.
 */
public final class Guard {
  /** What a login's process sends, followed by its tick of the last input. */
  public static final String INPUT_REPORT = "input ";

  private static final Logger LOG = Logger.getLogger("guard");
  private static final int ROUNDS_PER_SECOND = 5;
  private static final Duration RESTART_BACKOFF = Duration.ofMinutes(5);

  private final WslDistribution wsl;
  private final GuardFiles files;
  private final LoginTracker logins = new LoginTracker(System.nanoTime());
  private final OwnerPrograms programs = new OwnerPrograms();
  private final GuestSchedule schedule = new GuestSchedule();
  private volatile GuestRun guest;
  private volatile Scan scan;
  private volatile @Nullable GuestStopCause stopping;

  private record Scan(Set<String> forbiddenPrograms, GuardReading.Resources resources) {}

  public Guard(WslDistribution wsl) {
    this.wsl = wsl;
    guest = GuestRun.shutDownLeftover(wsl);
    files = new GuardFiles(wsl.dataFolder());
    scan = scan();
  }

  /** Returns once the latch has opened and the virtual machine has ended, or 20 seconds later. */
  public void run(CountDownLatch stop) {
    var commands = new GuardCommands(files, () -> guest.report(), this::explainOff, this::checks);
    GuardPipe.serve(caller -> handlerFor(logins.sessionOf(caller), commands));
    int roundsLeft = 20 * ROUNDS_PER_SECOND;
    for (long round = 1; roundsLeft > 0; round++) {
      boolean isScanRound = round % ROUNDS_PER_SECOND == 0;
      if (isScanRound) {
        scan = scan();
      }
      boolean serviceStopping = stop.getCount() == 0;
      startOrStopGuest(serviceStopping);
      if (isScanRound || stopping != null) {
        guest.send(reading());
      }
      WindowsMachine.keepAwake(guest.report().filter(GuestReport::keepAwake).isPresent());
      if (serviceStopping) {
        roundsLeft = guest.hasEnded() ? 0 : roundsLeft - 1;
      }
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1) / ROUNDS_PER_SECOND);
    }
  }

  private Scan scan() {
    List<WindowsProcess> processes = WindowsProcess.list();
    Set<Integer> sessions = LoginTracker.loginSessions(processes);
    logins.update(processes, sessions);
    DesktopPolicy policy = files.policy();
    long cpu = programs.milliCpu(processes, sessions, System.nanoTime() / 1_000_000);
    return new Scan(
        OwnerPrograms.forbidden(
            processes, policy == null ? List.of() : policy.criteria().forbiddenProcesses()),
        WindowsMachine.resources(cpu, wsl.dataFolder().toFile()));
  }

  private synchronized @Nullable GuestStopCause whyOff() {
    return schedule
        .whyOff(reading(), files.policy(), guest.report(), Instant.now(), System.nanoTime())
        .orElse(null);
  }

  private void startOrStopGuest(boolean serviceStopping) {
    GuestStopCause cause = serviceStopping ? GuestStopCause.GUARD_STOPPED : whyOff();
    if (!guest.hasEnded() && stopping == null && cause != null) {
      stopping = cause;
      LOG.info("The virtual machine must end: " + cause);
    } else if (guest.hasEnded() && cause == null && !isInRestartBackoff(System.nanoTime())) {
      LOG.info("The virtual machine starts.");
      stopping = null;
      guest = GuestRun.start(wsl, report -> files.setPolicy(report.policy()));
    }
  }

  /** Ending the virtual machine frees its memory, which must not start it again at once. */
  private boolean isInRestartBackoff(long nanos) {
    boolean needsBackoff = guest.failure().isPresent() || stopping == GuestStopCause.LOW_MEMORY;
    return needsBackoff && nanos - guest.endedAtNanos() < RESTART_BACKOFF.toNanos();
  }

  private GuardReading reading() {
    return new GuardReading(
        GuardStream.VERSION,
        logins.idle(System.nanoTime()).toMillis(),
        logins.hasLogin(),
        scan.forbiddenPrograms(),
        scan.resources(),
        guest.isReachable(),
        files.preferences(),
        stopping);
  }

  private UnaryOperator<String> handlerFor(OptionalInt session, GuardCommands commands) {
    return request -> {
      if (!request.startsWith(INPUT_REPORT)) {
        return commands.answer(request);
      }
      session.ifPresent(id -> logins.report(id, request, System.nanoTime()));
      return "0\n";
    };
  }

  /** Decides afresh, since the owner may have changed something since the last round. */
  private String explainOff() {
    GuestStopCause cause = whyOff();
    return cause == null
        ? "The virtual machine is starting, or rests after a fault. See \"nightgrid-desktop check\"."
        : cause.message();
  }

  private List<SelfCheck> checks() {
    var checks = new ArrayList<>(SelfCheck.runAll(wsl, guest.isReachable()));
    checks.add(
        new SelfCheck(
            "A report from every login",
            !logins.hasSilentLogin(System.nanoTime()),
            "A login without nightgrid-login.exe counts as in use. Log out and in again."));
    checks.add(
        new SelfCheck(
            "A virtual machine without faults",
            guest.failure().isEmpty(),
            "%s. The log is in %s.".formatted(guest.failure().orElse(""), wsl.dataFolder())));
    return checks;
  }
}
