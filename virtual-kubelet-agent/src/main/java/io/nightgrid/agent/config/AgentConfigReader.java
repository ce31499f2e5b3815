package io.nightgrid.agent.config;

import io.nightgrid.agent.config.AgentConfig.Priority;
import io.nightgrid.agent.config.AgentConfig.ProcessScope;
import io.nightgrid.agent.platform.HostInfo;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the agent's YAML file. Its keys and their defaults are all here. */
public final class AgentConfigReader {
  private static final List<Path> ALL_TERMINALS =
      List.of(Path.of("/dev/tty[0-9]*"), Path.of("/dev/pts/[0-9]*"));
  private static final Path SYSTEM_BUS = Path.of("/run/dbus/system_bus_socket");
  private static final Path OWNER_SOCKET = Path.of("/run/nightgrid/owner.sock");

  private AgentConfigReader() {}

  /**
   * Throws a {@link AgentConfigException} for the first fault. Relative paths start at the file.
   */
  public static AgentConfig read(Path file, HostInfo machine) {
    Section top = parse(file);
    if (top.value("version", Values::version).isEmpty()) {
      throw top.missing("version", "Begin the file with \"version: 1\".");
    }
    top.allowing(
        "version",
        "nodeName",
        "role",
        "joinFile",
        "kubeconfig",
        "address",
        "kubeletPort",
        "orderKeys",
        "launcher",
        "stateDir",
        "scratchDir",
        "heartbeat",
        "host",
        "software",
        "labels",
        "sensing",
        "jobs",
        "owner");
    Function<String, Path> path =
        text -> file.toAbsolutePath().resolveSibling(Values.text(text)).normalize();
    Path stateDir = top.value("stateDir", path).orElse(Path.of("/var/lib/nightgrid"));
    Optional<AgentConfig.Join> join = top.value("joinFile", path.andThen(Values::join));
    AgentConfig.Sensing sensing = sensing(top.section("sensing"), path);
    boolean whole = sensing.processes() == ProcessScope.ALL;
    return new AgentConfig(
        top.value("nodeName", Values::nodeName).orElseGet(() -> nameFrom(machine.hostName(), top)),
        top.value("role", text -> Values.oneOf(NodeRole.class, text)).orElse(NodeRole.DESKTOP),
        join.orElse(null),
        top.value("kubeconfig", path).orElse(stateDir.resolve("kubeconfig")),
        top.value("address", Values::address).orElse(null),
        top.value("kubeletPort", Values::port).orElse(10250),
        orderKeys(top, join),
        top.value("launcher", path).orElse(Path.of("/usr/bin/nightgrid-launcher")),
        stateDir,
        top.value("scratchDir", path).orElse(Path.of("/var/lib/nightgrid-scratch")),
        top.value("heartbeat", Values::duration).orElse(Duration.ofSeconds(10)),
        host(top.section("host"), machine),
        top.list("software", Values::text).orElse(List.of()),
        top.section("labels").pairs(Values::labelKey, Values::labelValue),
        sensing,
        jobs(top.section("jobs"), path, whole),
        owner(top.section("owner"), path, whole));
  }

  private static String nameFrom(String hostName, Section top) {
    try {
      return Values.nodeName(hostName);
    } catch (IllegalArgumentException e) {
      throw top.missing("nodeName", "Set it, as the host's name " + e.getMessage());
    }
  }

  private static List<PublicKey> orderKeys(Section top, Optional<AgentConfig.Join> join) {
    List<PublicKey> keys =
        Stream.concat(
                top.list("orderKeys", Values::orderKey).orElse(List.of()).stream(),
                join.stream().flatMap(one -> one.file().orderKeys().stream()).map(Values::orderKey))
            .distinct()
            .toList();
    if (keys.isEmpty()) {
      throw top.missing(
          "orderKeys",
          "Set joinFile, or copy the entry \"%s\" of the ConfigMap %s."
              .formatted(OrderSigningKeys.PUBLIC_ENTRY, OrderSigningKeys.RESOURCE));
    }
    return keys;
  }

  private static AgentConfig.Host host(Section host, HostInfo machine) {
    host.allowing("cores", "memory", "machineType", "cpuFactor");
    return new AgentConfig.Host(
        host.value("cores", Values::cores).orElseGet(Runtime.getRuntime()::availableProcessors),
        host.value("memory", Values::bytes).orElseGet(machine::memoryBytes),
        host.value("machineType", Values::text).orElseGet(machine::machineType),
        host.value("cpuFactor", Values::factor).orElse(null));
  }

  /** An agent that sees only its terminals' processes claims nothing else of the machine. */
  private static AgentConfig.Sensing sensing(Section sensing, Function<String, Path> path) {
    sensing.allowing("terminals", "processes", "inputDevices", "displays", "systemBus");
    ProcessScope scope =
        sensing
            .value("processes", text -> Values.oneOf(ProcessScope.class, text))
            .orElse(ProcessScope.ALL);
    boolean whole = scope == ProcessScope.ALL;
    return new AgentConfig.Sensing(
        sensing.list("terminals", Values::glob).orElse(ALL_TERMINALS),
        scope,
        sensing
            .listOrNone("inputDevices", Values::glob)
            .orElse(
                whole ? List.of(Path.of("/dev/input/event*"), Path.of("/dev/hidraw*")) : List.of()),
        sensing
            .listOrNone("displays", Values::glob)
            .orElse(whole ? List.of(Path.of("/tmp/.X11-unix/X*")) : List.of()),
        sensing.valueOrNone("systemBus", path, whole ? SYSTEM_BUS : null));
  }

  private static AgentConfig.Jobs jobs(Section jobs, Function<String, Path> path, boolean whole) {
    jobs.allowing("cgroups", "priority", "hookTimeLimit", "setAsideFor");
    return new AgentConfig.Jobs(
        jobs.listOrNone("cgroups", path).orElse(whole ? null : List.of()),
        jobs.value("priority", text -> Values.oneOf(Priority.class, text))
            .orElse(whole ? Priority.IDLE : Priority.NORMAL),
        jobs.value("hookTimeLimit", Values::duration).orElse(Duration.ofMinutes(2)),
        jobs.value("setAsideFor", Values::duration).orElse(Duration.ofMinutes(10)));
  }

  private static AgentConfig.Owner owner(
      Section owner, Function<String, Path> path, boolean whole) {
    owner.allowing("socket", "users");
    return new AgentConfig.Owner(
        owner.valueOrNone("socket", path, whole ? OWNER_SOCKET : null),
        owner.list("users", Values::text).orElse(List.of()));
  }

  private static Section parse(Path file) {
    try (var reader = new UnicodeReader(new FileInputStream(file.toFile()))) {
      return new Section(file, "", new Yaml().compose(reader));
    } catch (MarkedYAMLException e) {
      throw new AgentConfigException(
          "%s, line %d: This is not valid YAML: %s."
              .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (IOException | YAMLException e) {
      throw new AgentConfigException(
          "%s can't be read: %s. Give --config a YAML file in UTF-8."
              .formatted(file, e.getMessage()));
    }
  }
}
