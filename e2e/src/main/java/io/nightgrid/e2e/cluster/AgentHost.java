package io.nightgrid.e2e.cluster;

import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One machine of the local cluster: an agent with its own address, scratch and terminal. */
public final class AgentHost {
  private final AgentHostSpec spec;
  private final Path scratch;
  private final OwnerTerminal terminal;
  private final BackgroundProcess agent;

  /** Starts the agent, with what is particular to this host added to the given config. */
  AgentHost(ProcessSandbox sandbox, AgentHostSpec spec, YamlDocument config, List<String> wrapper) {
    this.spec = spec;
    scratch = scratch(sandbox, spec.name());
    Path folder = scratch.resolveSibling("");
    terminal = new OwnerTerminal(sandbox, spec.name(), folder);
    Path file =
        UncheckedFiles.write(
            folder.resolve("agent.yaml"),
            config
                .with("/nodeName", spec.name())
                .with("/role", spec.role())
                .with("/stateDir", folder.resolve("state").toString())
                .with("/scratchDir", scratch.toString())
                .with("/host/cores", spec.cores())
                .with("/host/memory", 4 * spec.cores() + "Gi")
                .with("/host/machineType", spec.machineType())
                .with("/host/cpuFactor", spec.cpuFactor())
                .with("/owner/socket", folder.resolve("owner.sock").toString())
                .with("/sensing/terminals", List.of(terminal.device().toString()))
                .yaml());
    var command = new ArrayList<>(wrapper);
    command.addAll(
        List.of(CheckoutPaths.command("nightgrid-agent").toString(), "--config", file.toString()));
    agent = sandbox.start(spec.name(), command, Map.of());
  }

  /** Makes and returns the scratch folder of the host with that name. */
  public static Path scratch(ProcessSandbox sandbox, String name) {
    Path hosts = UncheckedFiles.publicFolder(sandbox.folder().resolve("hosts"));
    return UncheckedFiles.publicFolder(
        UncheckedFiles.publicFolder(hosts.resolve(name)).resolve("scratch"));
  }

  public String name() {
    return spec.name();
  }

  public boolean isDesktop() {
    return spec.isDesktop();
  }

  public BackgroundProcess agent() {
    return agent;
  }

  public OwnerTerminal terminal() {
    return terminal;
  }

  /** Returns the processes that work in this host's scratch, as the kernel reports them. */
  public List<ProcessHandle> jobProcesses() {
    return ProcessSandbox.processesIn(scratch);
  }

  /** Counts the LAMMPS ranks among them. */
  public long ranks() {
    return jobProcesses().stream()
        .filter(process -> process.info().command().orElse("").endsWith("/lmp"))
        .count();
  }

  /** Whether no job has a process or a file here. */
  public boolean isClean() {
    return jobProcesses().isEmpty() && UncheckedFiles.list(scratch).isEmpty();
  }
}
