package io.nightgrid.agent.app;

import io.nightgrid.agent.supervisor.PodSupervisor;
import io.nightgrid.agent.supervisor.SupervisorStatus;
import io.nightgrid.protocol.guard.GuardReading;
import io.nightgrid.protocol.guard.GuardStream;
import io.nightgrid.protocol.guard.GuestReport;
import io.nightgrid.protocol.policy.OwnerPreferences;
import io.nightgrid.protocol.report.AvailabilityReason;

/**
 * Applies what a Windows desktop's guard says of the owner's preferences and the network, and
 * answers.
 */
final class GuardResponder {
  private volatile OwnerPreferences preferences = OwnerPreferences.NONE;
  private volatile boolean reachable;

  OwnerPreferences preferences() {
    return preferences;
  }

  boolean isReachable() {
    return reachable;
  }

  GuestReport answer(GuardReading reading, PodSupervisor supervisor, Runnable onChange) {
    if (!reading.preferences().equals(preferences) || reading.reachable() != reachable) {
      preferences = reading.preferences();
      reachable = reading.reachable();
      supervisor.setPreferences(preferences);
      onChange.run();
    }
    SupervisorStatus status = supervisor.status();
    return new GuestReport(
        GuardStream.VERSION,
        supervisor.policy().orElse(null),
        status.hasPods(),
        status.power().blockSleep(),
        status.availability().reason() == AvailabilityReason.VIRTUAL_MACHINE_OFF,
        status.availability().message());
  }
}
