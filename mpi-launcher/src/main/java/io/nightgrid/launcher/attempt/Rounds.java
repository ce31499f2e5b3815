package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.SupersededException;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.Dumps;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.launcher.gang.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** The rounds in which a running solver's dumps are requested, copied and committed. */
final class Rounds {
  /** No shorter than this, or a solver that is still starting would be reported. */
  private static final Duration MIN_PATIENCE = Duration.ofMinutes(1);

  private final Dumps dumps;
  private final Host host;
  private final Gang gang;
  private final Checkpointer checkpointer;
  private final Status status;
  private final Duration every;
  private long lastRound = System.nanoTime();
  private boolean requested;

  Rounds(
      Dumps dumps, Host host, Gang gang, Checkpointer checkpointer, Status status, Duration every) {
    this.dumps = dumps;
    this.host = host;
    this.gang = gang;
    this.checkpointer = checkpointer;
    this.status = status;
    this.every = every;
  }

  /** Takes the next step toward a running restart. A store that fails doesn't stop the solver. */
  void advance()
      throws IOException, JobException, DamagedException, HostLostException, SupersededException {
    Duration waited = Duration.ofNanos(System.nanoTime() - lastRound);
    if (!requested && waited.compareTo(every) < 0) {
      return;
    }
    Optional<Dump> dump = obtain();
    if (dump.isEmpty()) {
      if (waited.compareTo(every.plus(every).plus(MIN_PATIENCE)) > 0) {
        status.problem(
            "The solver has not written the dump that it was asked for, so its work is not being"
                + " saved. Check that the input allows dumps; see docs/solvers.md.");
      }
      return;
    }
    dumps.release();
    requested = false;
    lastRound = System.nanoTime();
    save(dump.get());
  }

  /** Takes the next step toward the last checkpoint, and says whether nothing is left to do. */
  boolean finish()
      throws IOException, JobException, DamagedException, HostLostException, SupersededException {
    Optional<Dump> dump = obtain();
    if (dump.isPresent()) {
      // The hosts get their processors back while the files are copied.
      gang.askAll(new Message.Halt(), Message.Ranks.class);
      save(dump.get());
    }
    return dump.isPresent();
  }

  /** Asks for a dump, once, and returns it when every host has listed its part. */
  private Optional<Dump> obtain()
      throws IOException, JobException, DamagedException, HostLostException {
    if (!requested) {
      dumps.request();
      requested = true;
    }
    Optional<Dump> dump = dumps.poll();
    return dump.isPresent() && checkpointer.cut(dump.get()) ? dump : Optional.empty();
  }

  private void save(Dump dump) throws DamagedException, HostLostException, SupersededException {
    Manifest manifest;
    try {
      manifest = checkpointer.commit(Manifest.Kind.CHECKPOINT, dump);
    } catch (IOException e) {
      status.problem(unsaved(dump, Disk.explain(e)));
      return;
    } catch (JobException e) {
      status.problem(unsaved(dump, String.valueOf(e.getMessage())));
      return;
    }
    try {
      host.publish(manifest);
    } catch (IOException e) {
      status.problem(Disk.explain(e));
    }
  }

  private static String unsaved(Dump dump, String cause) {
    return "The checkpoint at %s could not be saved. %s".formatted(dump.position(), cause);
  }
}
