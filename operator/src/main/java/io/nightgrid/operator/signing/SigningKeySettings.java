package io.nightgrid.operator.signing;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** How the order key is replaced. */
@ConfigMapping(prefix = "nightgrid.order-key")
public interface SigningKeySettings {
  /** A leader that finds a lower one in the Secret makes a new key. Lowering it undoes nothing. */
  @WithDefault("1")
  int generation();

  /** Longer than it takes to reach every agent, and than any agent's clock is wrong. */
  @WithDefault("5m")
  Duration overlap();
}
