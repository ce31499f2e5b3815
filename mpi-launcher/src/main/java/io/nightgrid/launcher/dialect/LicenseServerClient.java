package io.nightgrid.launcher.dialect;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Frees the licenses of a solver that was killed before it could return them. */
public interface LicenseServerClient {
  /** On the leader: names this run as the license server knows it, once it has started. */
  Optional<String> holder() throws IOException;

  /** Returns how long a killed run may hold its licenses. Later its name may be another run's. */
  Duration maxHoldTime();

  /** Frees the licenses of a run that is dead or superseded. Failure is only logged. */
  void release(String holder);
}
