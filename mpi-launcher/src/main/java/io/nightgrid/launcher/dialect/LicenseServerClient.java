package io.nightgrid.launcher.dialect;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** How to free the licences of a solver that was killed before it could return them. */
public interface LicenseServerClient {
  /** On the leader: names this run as the licence server knows it, once it has started. */
  Optional<String> holder() throws IOException;

  /** Returns how long a killed run may hold its licences. Later its name may be another run's. */
  Duration maxHoldTime();

  /** Frees the licences of a run that is dead or superseded. Failure is only logged. */
  void release(String holder);
}
