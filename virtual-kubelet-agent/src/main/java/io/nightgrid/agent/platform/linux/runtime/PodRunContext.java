package io.nightgrid.agent.platform.linux.runtime;

import io.nightgrid.agent.platform.linux.confinement.ProcessConfinement;
import java.time.Duration;

/** What the runs of all pods on this host share. */
public record PodRunContext(
    PodCommandBuilder commands,
    ProcessConfinement confinement,
    PodIsolation isolation,
    ScratchDirectoryManager scratch,
    PodLogDirectory logs,
    HostQuarantine quarantine,
    Duration hookTimeLimit) {}
