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

  /** Must exceed both the time to reach every agent and any agent's clock error. */
  @WithDefault("5m")
  Duration overlap();
}
