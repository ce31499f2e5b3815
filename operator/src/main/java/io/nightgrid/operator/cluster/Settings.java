package io.nightgrid.operator.cluster;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** The operator's settings. Each is also an environment variable, such as NIGHTGRID_SLOT_LENGTH. */
@ConfigMapping(prefix = "nightgrid")
public interface Settings {
  /** Where the order-signing key is kept. */
  @WithDefault("nightgrid-system")
  String namespace();

  @WithDefault("10m")
  Duration slotLength();

  @WithDefault("30m")
  Duration shortestRun();

  @WithDefault("1m")
  Duration hostTimeout();

  @WithDefault("2m")
  Duration startTimeout();

  /** A fifth of a slot if not set. */
  Optional<Duration> retryDelay();

  /** A tenth of a slot if not set. */
  Optional<Duration> progressInterval();

  /** The default range lies below Kubernetes' node ports and Linux's ephemeral ones. */
  @WithDefault("23000")
  int firstGangPort();

  @WithDefault("23999")
  int lastGangPort();
}
