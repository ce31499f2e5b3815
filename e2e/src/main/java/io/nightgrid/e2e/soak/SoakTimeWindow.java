package io.nightgrid.e2e.soak;

import io.nightgrid.common.Comparables;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.soak.InjectableFault.SharedComponent;
import io.nightgrid.e2e.soak.cluster.SoakTestHost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Edits the site's window, and works out by when each desktop must be free. */
final class SoakTimeWindow {
  /** For a restarted operator to lead again, and to tell the desktops. */
  private static final Duration PROPAGATION_TIME = Duration.ofSeconds(40);

  private final ExampleSite site;
  private final ActiveFaults activeFaults;
  private volatile Night night = new Night(Instant.EPOCH, Instant.EPOCH, Instant.EPOCH);

  SoakTimeWindow(ExampleSite site, ActiveFaults activeFaults) {
    this.site = site;
    this.activeFaults = activeFaults;
  }

  /** Begins a night. No rank may be on a desktop. */
  void open(Duration length) {
    night = new Night(Instant.EPOCH, Instant.EPOCH, Instant.EPOCH);
    closeIn(length);
  }

  void closeIn(Duration time) {
    Instant before = night.latestClose();
    // Desktops may see the edit before the call returns.
    night = new Night(Instant.MAX, Instant.now(), Instant.MAX);
    Instant closes = site.closeWindowIn(time);
    night = new Night(closes, Instant.now(), Comparables.max(before, closes));
  }

  Instant closes() {
    return night.closes();
  }

  /**
   * An edit to an earlier close applies to a desktop once the edit could have reached the desktop,
   * and one checkpoint slot has passed.
   */
  Instant deadline(SoakTestHost desktop) {
    Night now = night;
    Instant reachable =
        activeFaults.healthySince(List.of(desktop, SharedComponent.API, SharedComponent.OPERATOR));
    Instant told =
        Comparables.max(reachable, now.editedAt()).plus(PROPAGATION_TIME).plus(LocalOperator.SLOT);
    return Comparables.min(now.latestClose(), Comparables.max(now.closes(), told));
  }

  /** The close as last edited, and the latest that any edit of this night has given. */
  private record Night(Instant closes, Instant editedAt, Instant latestClose) {}
}
