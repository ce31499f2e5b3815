package io.nightgrid.guard.wsl;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.guard.GuardReading;
import io.nightgrid.protocol.guard.GuardStream;
import io.nightgrid.protocol.guard.GuestReport;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One run of the virtual machine, which always ends with a forced shutdown. The guest can block the
 * threads that read and write its streams, but neither a caller nor the one that ends it.
 */
public final class GuestRun {
  private static final Logger LOG = Logger.getLogger("guard");
  private static final Duration TIME_TO_START = Duration.ofMinutes(2);
  private static final Duration MAX_SILENCE = Duration.ofSeconds(15);
  private static final Duration TIME_TO_KILL_JOB = Duration.ofSeconds(3);
  private static final Duration TIME_TO_TELL_CLUSTER = Duration.ofSeconds(10);

  private final WslDistribution wsl;
  private final BlockingQueue<GuardReading> outbox = new ArrayBlockingQueue<>(1);
  private volatile @Nullable GuestReport report;
  private volatile @Nullable String failure;
  private volatile boolean reachable;
  private volatile long lastReportAt;
  private volatile long stopAskedAt;
  private volatile long endedAt;
  private volatile boolean stopping;
  private volatile boolean ended;

  private GuestRun(WslDistribution wsl) {
    this.wsl = wsl;
  }

  public static GuestRun start(WslDistribution wsl, Consumer<GuestReport> onReport) {
    var run = new GuestRun(wsl);
    DaemonThreads.start("guest", () -> run.runThenShutDown(onReport));
    return run;
  }

  /** Returns a run that only ends whatever a guard that was killed has left running. */
  public static GuestRun shutDownLeftover(WslDistribution wsl) {
    var run = new GuestRun(wsl);
    DaemonThreads.start("guest", run::shutDown);
    return run;
  }

  /** Sends the reading, in place of one that still waits. The first that says so ends the run. */
  public void send(GuardReading reading) {
    if (reading.stopping() != null && !stopping) {
      stopAskedAt = System.nanoTime();
      stopping = true;
    }
    outbox.clear();
    outbox.add(reading);
  }

  /** Returns the agent's latest answer, while it runs. */
  public Optional<GuestReport> report() {
    return ended ? Optional.empty() : Optional.ofNullable(report);
  }

  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  public boolean isReachable() {
    return reachable;
  }

  /** Says whether WSL has confirmed that the virtual machine is off. */
  public boolean hasEnded() {
    return ended;
  }

  public long endedAtNanos() {
    return endedAt;
  }

  private void runThenShutDown(Consumer<GuestReport> onReport) {
    try {
      reachable = wsl.boot(() -> stopping);
      if (!stopping) {
        watch(wsl.startAgent(), onReport);
      }
    } catch (IOException e) {
      if (!stopping) {
        fail(e);
      }
    }
    shutDown();
  }

  private void watch(Process agent, Consumer<GuestReport> onReport) throws IOException {
    lastReportAt = System.nanoTime();
    Thread reading = repeat(() -> receive(agent.getInputStream(), onReport));
    repeat(() -> forward(agent));
    repeat(() -> log(agent.getErrorStream()));
    try {
      while (!WindowsPrograms.awaitExitBriefly(agent)) {
        GuestReport last = report;
        if (stopping
            && hasElapsed(
                stopAskedAt,
                last != null && last.stopping() ? TIME_TO_TELL_CLUSTER : TIME_TO_KILL_JOB)) {
          return;
        } else if (!reading.isAlive() && !stopping) {
          throw new IOException("The agent's answers have ended, or are garbled");
        } else if (hasElapsed(lastReportAt, last == null ? TIME_TO_START : MAX_SILENCE)) {
          throw new IOException("The agent does not answer");
        }
      }
      throw new IOException("The agent has ended with code " + agent.exitValue());
    } finally {
      // Unlike the Process, its handle closes no stream, which could block.
      agent.toHandle().destroyForcibly();
    }
  }

  private boolean receive(InputStream answers, Consumer<GuestReport> onReport) throws IOException {
    GuestReport next = GuardStream.read(answers, GuestReport.class);
    onReport.accept(next);
    lastReportAt = System.nanoTime();
    report = next;
    return true;
  }

  private boolean forward(Process agent) throws IOException, InterruptedException {
    GuardReading next = outbox.poll(1, TimeUnit.SECONDS);
    if (next != null) {
      GuardStream.write(agent.getOutputStream(), next);
    }
    return agent.isAlive();
  }

  private static boolean log(InputStream errors) throws IOException {
    LOG.info("agent: " + GuardStream.readLine(errors));
    return true;
  }

  /** Tries until it works, and no new run starts before that. */
  private void shutDown() {
    for (long seconds = 1; !ended; seconds = Math.min(2 * seconds, 300)) {
      try {
        wsl.shutDown();
        endedAt = System.nanoTime();
        ended = true;
      } catch (IOException e) {
        fail(e);
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(seconds));
      }
    }
    LOG.info("The virtual machine has ended.");
  }

  private void fail(IOException e) {
    failure = e.getMessage();
    LOG.warning(e.getMessage());
  }

  /** Repeats the step on a thread of its own, until it returns false or throws. */
  private static Thread repeat(Callable<Boolean> step) {
    return DaemonThreads.start(
        "stream",
        () -> {
          try {
            boolean again = true;
            while (again) {
              again = step.call();
            }
          } catch (Exception e) {
            LOG.log(Level.FINE, "A stream of the agent has ended.", e);
          }
        });
  }

  private static boolean hasElapsed(long sinceNanos, Duration time) {
    return System.nanoTime() - sinceNanos > time.toNanos();
  }
}
