package io.nightgrid.operator.config;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.time.Duration;

/** The operator's settings. Each is also an environment variable, such as NIGHTGRID_SLOT_LENGTH. */
@ConfigMapping(prefix = "nightgrid")
public interface OperatorSettings {
  /** Where the order-signing key and the Lease are kept. */
  @WithDefault("nightgrid-system")
  String namespace();

  @WithDefault("2m")
  Duration slotLength();

  /** This many checkpoints of 5 GB take three quarters of the default slot at 1 GB/s. */
  @WithDefault("18")
  int storeWriters();

  /** The folder of the programs that Solvers may name in spec.licenses.command. */
  @WithDefault("/etc/nightgrid/licenses")
  Path licenseCommands();

  @WithDefault("30s")
  Duration licenseInterval();

  @WithDefault("30m")
  Duration shortestRun();

  @WithDefault("1m")
  Duration hostTimeout();

  @WithDefault("2m")
  Duration startTimeout();

  /** The wait after a first attempt that saved no work. */
  @WithDefault("2m")
  Duration retryDelay();

  /** How often running jobs are polled, and the usage ledger is saved while it changes. */
  @WithDefault("1m")
  Duration progressInterval();

  /** The default range lies below Kubernetes' node ports and Linux's ephemeral ones. */
  @WithDefault("23000")
  int firstGangPort();

  @WithDefault("23999")
  int lastGangPort();
}
