package io.nightgrid.operator.controller.completion;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** Where the ends of jobs and sweeps are posted. */
@ConfigMapping(prefix = "nightgrid.webhook")
public interface WebhookSettings {
  /** Nothing is posted without it. It may hold a secret, so it is never logged. */
  Optional<String> url();

  /** How long after an end its notice is still tried. */
  @WithDefault("24h")
  Duration patience();
}
