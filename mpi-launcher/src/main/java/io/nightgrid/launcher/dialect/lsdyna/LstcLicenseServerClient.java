package io.nightgrid.launcher.dialect.lsdyna;

import io.nightgrid.common.DurationParser;
import io.nightgrid.launcher.dialect.LicenseServerClient;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaProcessControl;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** Frees licenses on LSTC's server, which names a run by the process and host of rank 0. */
record LstcLicenseServerClient(LsDynaJobContext job) implements LicenseServerClient {
  static final Pattern HOLDER = Pattern.compile("\\d+@[-\\w.]+");

  static Optional<LicenseServerClient> of(LsDynaJobContext job) {
    return usesAnsysServer(job) || job.settings().licenseRelease().isEmpty()
        ? Optional.empty()
        : Optional.of(new LstcLicenseServerClient(job));
  }

  /** The programs whose names begin with lstc_ don't work with an Ansys server. */
  static boolean usesAnsysServer(LsDynaJobContext job) {
    return job.variable("LSTC_LICENSE").filter("ansys"::equalsIgnoreCase).isPresent();
  }

  @Override
  public Optional<String> holder() throws IOException {
    String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    return new LsDynaProcessControl(job).firstRank().map(process -> process.pid() + "@" + host);
  }

  @Override
  public Duration maxHoldTime() {
    return DurationParser.parse(job.settings().licenseHeldFor());
  }

  @Override
  public void release(String holder) {
    if (HOLDER.matcher(holder).matches()) {
      new LsDynaProcessControl(job)
          .runHelper(job.settings().licenseRelease(), holder)
          .ifPresent(output -> PodLog.info("The licences of %s were released.".formatted(holder)));
    }
  }
}
