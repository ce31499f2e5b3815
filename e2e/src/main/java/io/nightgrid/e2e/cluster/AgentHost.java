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
public record AgentHost(
    AgentHostSpec spec, Path scratch, OwnerTerminal terminal, BackgroundProcess agent) {

  /** Starts the agent, with what is particular to this host added to the given config. */
  static AgentHost start(
      ProcessSandbox sandbox, AgentHostSpec spec, YamlDocument config, List<String> wrapper) {
    Path scratch = scratch(sandbox, spec.name());
    Path folder = scratch.resolveSibling("");
    var terminal = OwnerTerminal.open(sandbox, spec.name(), folder);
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
    return new AgentHost(spec, scratch, terminal, sandbox.start(spec.name(), command, Map.of()));
  }

  /** Makes and returns the scratch folder of the host with that name. */
  public static Path scratch(ProcessSandbox sandbox, String name) {
    sandbox.publicFolder("hosts");
    sandbox.publicFolder("hosts/" + name);
    return sandbox.publicFolder("hosts/" + name + "/scratch");
  }

  public String name() {
    return spec.name();
  }

  public boolean isDesktop() {
    return spec.isDesktop();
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
