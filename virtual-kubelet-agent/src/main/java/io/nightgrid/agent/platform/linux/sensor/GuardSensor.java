package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensingPace;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.common.DaemonThreads;
import io.nightgrid.protocol.guard.GuardReading;
import io.nightgrid.protocol.guard.GuardStream;
import io.nightgrid.protocol.guard.GuestReport;
import io.nightgrid.protocol.guard.GuestStopCause;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Senses a Windows desktop through its guard, since Linux's own sensors would see only the virtual
 * machine. A stream that ends, falls silent or is garbled fails the sensor for good.
 */
public final class GuardSensor extends HostSensor {
  /** The guard writes every second. */
  private static final long MAX_SILENCE_NANOS = 5_000_000_000L;

  private final InputStream in;
  private final OutputStream out;
  private final long offeredBytes;
  private final Function<GuardReading, GuestReport> answer;
  private final LongSupplier nanos;
  private final CompletableFuture<Void> firstLine = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile @Nullable Received latest;
  private volatile @Nullable String failure;
  private boolean started;
  private boolean finalReadingReturned;

  private record Received(GuardReading reading, Instant at, long atNanos) {}

  /** Calls {@code answer} for each line, before the line counts. */
  public GuardSensor(
      InputStream in,
      OutputStream out,
      long offeredBytes,
      Function<GuardReading, GuestReport> answer,
      LongSupplier nanos) {
    super("Windows", 500, 500, 500);
    this.in = in;
    this.out = out;
    this.offeredBytes = offeredBytes;
    this.answer = answer;
    this.nanos = nanos;
  }

  /** Returns once the readings show that the guard is gone, or is ending the virtual machine. */
  public void awaitEnd() {
    ended.join();
  }

  @Override
  public void prepare(SensingPace pace, Runnable readNow) {
    if (!started) {
      started = true;
      DaemonThreads.start("guard", () -> listen(readNow));
      firstLine.completeOnTimeout(null, MAX_SILENCE_NANOS, TimeUnit.NANOSECONDS).join();
    }
    if (finalReadingReturned) {
      ended.complete(null);
    }
  }

  @Override
  public SensorReading read() throws IOException {
    Received last = latest;
    if (failure == null && last != null && nanos.getAsLong() - last.atNanos() > MAX_SILENCE_NANOS) {
      failure = "the guard is silent";
    }
    String cause = failure;
    boolean stopping = last != null && last.reading().stopping() != null;
    finalReadingReturned = stopping || cause != null;
    if (last == null || (cause != null && !stopping)) {
      throw new IOException(Objects.requireNonNullElse(cause, "the guard has said nothing yet"));
    }
    return toReading(last.reading(), last.at());
  }

  private void listen(Runnable readNow) {
    try {
      while (failure == null) {
        GuardReading reading = GuardStream.read(in, GuardReading.class);
        GuestReport report = answer.apply(reading);
        latest = new Received(reading, Instant.now(), nanos.getAsLong());
        firstLine.complete(null);
        readNow.run();
        GuardStream.write(out, report);
      }
    } catch (IOException e) {
      failure = e.getMessage();
      firstLine.complete(null);
      readNow.run();
    }
  }

  private SensorReading toReading(GuardReading windows, Instant at) {
    Instant lastInput = at.minusMillis(windows.idleMillis());
    Input input = windows.loggedIn() ? new Input(lastInput) : Input.anonymous(lastInput);
    GuardReading.Resources left = windows.resources();
    var parts =
        new ArrayList<SensorReading>(
            List.of(
                new SensorReading.Logins(!windows.loggedIn(), input, false, null),
                new SensorReading.Processes(
                    windows.forbiddenPrograms(), left.ownerMilliCpu(), Input.NEVER),
                new SensorReading.Memory(left.availableMemoryBytes(), offeredBytes),
                // The virtual disk doesn't shrink, so what a job writes counts as taken for good.
                new SensorReading.Disk(left.totalDiskBytes(), left.freeDiskBytes(), 0),
                new SensorReading.Power(left.hasBattery(), left.onBattery(), Input.NEVER)));
    GuestStopCause stopping = windows.stopping();
    if (stopping != null) {
      parts.add(new SensorReading.GuestStopping(stopping));
    }
    return new SensorReading.Several(parts);
  }
}
