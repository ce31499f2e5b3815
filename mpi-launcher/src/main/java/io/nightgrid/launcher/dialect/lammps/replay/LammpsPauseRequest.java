package io.nightgrid.launcher.dialect.lammps.replay;

import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;

/** Passes a checkpoint request from the scheduler to the thread that answers LAMMPS. */
final class LammpsPauseRequest {
  private final LammpsControlChannel channel;
  private OptionalLong openSince = OptionalLong.empty();
  private OptionalLong pausedAt = OptionalLong.empty();
  private boolean last;
  private boolean mayHalt;
  private boolean held;

  LammpsPauseRequest(LammpsControlChannel channel) {
    this.channel = channel;
  }

  synchronized void open(boolean isLast) throws IOException {
    last = isLast;
    if (pausedAt.isPresent()) {
      return;
    }
    openSince = OptionalLong.of(openSince.orElseGet(System::nanoTime));
    held = false;
    notifyAll();
    channel.setHalting(mayHalt);
  }

  synchronized boolean isOpen() {
    return openSince.isPresent();
  }

  synchronized boolean isLast() {
    return last;
  }

  synchronized boolean isOlderThan(Duration age) {
    return openSince.isPresent() && System.nanoTime() - openSince.getAsLong() > age.toNanos();
  }

  /** Says whether LAMMPS is in a run that a request may halt. */
  synchronized void allowHalt(boolean allowed) throws IOException {
    mayHalt = allowed;
    channel.setHalting(allowed && isOpen());
  }

  /** Announces the checkpoint, and waits for its release. */
  synchronized void hold(long step) throws InterruptedException {
    openSince = OptionalLong.empty();
    pausedAt = OptionalLong.of(step);
    held = true;
    while (held) {
      wait();
    }
  }

  synchronized OptionalLong pausedAt() {
    return pausedAt;
  }

  /** After the last checkpoint LAMMPS stays held, so it rewrites nothing that is being saved. */
  synchronized void release() {
    pausedAt = OptionalLong.empty();
    held = last;
    notifyAll();
  }
}
