package io.nightgrid.operator.leaderelection;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** The settings of the election, such as NIGHTGRID_LEADER_LEASE_TIME. */
@ConfigMapping(prefix = "nightgrid.leader")
public interface LeaderElectionSettings {
  /** The name of this replica's pod. No two processes that run at once may be given the same. */
  Optional<String> pod();

  /** How long a standby waits for a silent leader. The leader gives up after two thirds of it. */
  @WithDefault("15s")
  Duration leaseTime();
}
