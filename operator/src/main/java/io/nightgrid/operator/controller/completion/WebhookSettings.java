package io.nightgrid.operator.controller.completion;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** Where the ends of jobs and sweeps are posted. */
@ConfigMapping(prefix = "nightgrid.webhook")
public interface WebhookSettings {
  /** Nothing is posted unless this is set. The URL may hold a secret, so it is never logged. */
  Optional<String> url();

  /** How long after an end its notification is still retried. */
  @WithDefault("24h")
  Duration patience();
}
