package io.nightgrid.storage.job;

import io.nightgrid.protocol.report.HostFault;
import io.nightgrid.protocol.report.HostFault.Missing;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host lacks something that the job needs. One host can't tell its own fault from a mistake in
 * the job, so the message names the remedy for both.
 */
public final class HostFaultException extends IOException {
  private final transient List<HostFault> faults;

  public HostFaultException(List<HostFault> faults, String message) {
    super(message);
    this.faults = List.copyOf(faults);
  }

  /** A fault of this host, which counts as host 0 until a leader hears of it. */
  public HostFaultException(Missing missing, @Nullable String path, String message) {
    this(List.of(new HostFault(missing, List.of(0), path)), message);
  }

  public HostFaultException(Missing missing, String message) {
    this(missing, null, message);
  }

  public List<HostFault> faults() {
    return faults;
  }
}
