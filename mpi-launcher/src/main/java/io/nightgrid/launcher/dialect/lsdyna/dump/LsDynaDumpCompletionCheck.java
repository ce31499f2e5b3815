package io.nightgrid.launcher.dialect.lsdyna.dump;

import io.nightgrid.common.DurationParser;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaFileNames;
import io.nightgrid.protocol.order.LsDynaOrder;
import java.io.IOException;

/** Waits for proof that a set of a first listing is whole. See {@link LsDynaDumpListing}. */
final class LsDynaDumpCompletionCheck {
  /**
   * Rank 0 may take one switch while another rank is still writing. To take a second it must go
   * through a time step, which waits for every rank.
   */
  private static final int SWITCHES_AROUND_A_STEP = 2;

  private final LsDynaOrder settings;
  private final LsDynaFileNames names;
  private final LsDynaSwitchFile switches;
  private final LsDynaDumpListing first;
  private final long began = System.nanoTime();
  private int sent;

  LsDynaDumpCompletionCheck(
      LsDynaOrder settings,
      LsDynaFileNames names,
      LsDynaSwitchFile switches,
      LsDynaDumpListing first) {
    this.settings = settings;
    this.names = names;
    this.switches = switches;
    this.first = first;
  }

  /** Sends the next status switch, and says whether a whole time step is known to have passed. */
  boolean sawStep() throws IOException {
    if (settings.statusSwitch().isEmpty() || switches.isWaiting()) {
      return false;
    }
    if (sent == SWITCHES_AROUND_A_STEP) {
      return true;
    }
    if (switches.trySend(settings.statusSwitch())) {
      sent++;
    }
    return false;
  }

  boolean isUnchanged(String set, LsDynaDumpListing now) {
    return now.isUnchangedSince(set, first);
  }

  /** {@code sawStep} must have been known before the listing {@code now} was made. */
  boolean isComplete(String set, LsDynaDumpListing now, boolean sawStep) {
    if (!isUnchanged(set, now)
        || System.nanoTime() - began < DurationParser.parse(settings.settleTime()).toNanos()) {
      return false;
    }
    // With no switch to send, a set that is written only once is of one cycle by its name.
    boolean takesNoSwitch = settings.statusSwitch().isEmpty() || switches.isIgnored();
    return sawStep
        || now.movedOnFrom(set, first)
        || (takesNoSwitch && !names.isRotated(set) && now.isClosed(set));
  }
}
