package io.nightgrid.agent.config;

import io.nightgrid.agent.config.AgentConfig.ProcessScope;
import io.nightgrid.agent.host.Machine;
import io.nightgrid.order.OrderKeys;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the agent's YAML file. Its keys and their defaults are all here. */
public final class ConfigFile {
  private static final List<Path> ALL_TERMINALS =
      List.of(Path.of("/dev/tty[0-9]*"), Path.of("/dev/pts/[0-9]*"));

  private ConfigFile() {}

  /** Throws a {@link ConfigException} for the first fault. Relative paths start at the file. */
  public static AgentConfig read(Path file) {
    Section top = parse(file);
    if (top.value("version", Values::version).isEmpty()) {
      throw top.missing("version", "Begin the file with \"version: 1\".");
    }
    top.allowing(
        "version",
        "nodeName",
        "role",
        "kubeconfig",
        "address",
        "orderKeys",
        "launcher",
        "stateDir",
        "scratchDir",
        "heartbeat",
        "host",
        "labels",
        "sensing");
    Function<String, Path> path =
        text -> file.toAbsolutePath().resolveSibling(Values.text(text)).normalize();
    Path stateDir = top.value("stateDir", path).orElse(Path.of("/var/lib/nightgrid"));
    return new AgentConfig(
        top.value("nodeName", Values::nodeName)
            .orElseGet(() -> Machine.hostName().toLowerCase(Locale.ROOT)),
        top.value("role", text -> Values.oneOf(Role.class, text)).orElse(Role.DESKTOP),
        top.value("kubeconfig", path).orElse(stateDir.resolve("kubeconfig")),
        top.value("address", Values::address)
            .orElseThrow(
                () ->
                    top.missing("address", "Give the IP address by which others reach this host.")),
        top.list("orderKeys", Values::orderKey)
            .orElseThrow(
                () ->
                    top.missing(
                        "orderKeys",
                        "Copy the entry \"%s\" of the ConfigMap %s."
                            .formatted(OrderKeys.PUBLIC_ENTRY, OrderKeys.RESOURCE))),
        top.value("launcher", path).orElse(Path.of("/usr/bin/nightgrid-launcher")),
        stateDir,
        top.value("scratchDir", path).orElse(Path.of("/var/lib/nightgrid-scratch")),
        top.value("heartbeat", Values::duration).orElse(Duration.ofSeconds(10)),
        host(top.section("host")),
        top.section("labels").pairs(Values::labelKey, Values::labelValue),
        sensing(top.section("sensing")));
  }

  private static AgentConfig.Host host(Section host) {
    host.allowing("cores", "memory", "machineType", "cpuFactor");
    return new AgentConfig.Host(
        host.value("cores", Values::cores).orElseGet(Runtime.getRuntime()::availableProcessors),
        host.value("memory", Values::bytes).orElseGet(Machine::memoryBytes),
        host.value("machineType", Values::text).orElseGet(Machine::type),
        host.value("cpuFactor", Values::factor).orElse(1.0));
  }

  private static AgentConfig.Sensing sensing(Section sensing) {
    sensing.allowing("terminals", "processes");
    return new AgentConfig.Sensing(
        sensing.list("terminals", Values::terminals).orElse(ALL_TERMINALS),
        sensing
            .value("processes", text -> Values.oneOf(ProcessScope.class, text))
            .orElse(ProcessScope.ALL));
  }

  private static Section parse(Path file) {
    try (var reader = new UnicodeReader(new FileInputStream(file.toFile()))) {
      return new Section(file, "", new Yaml().compose(reader));
    } catch (MarkedYAMLException e) {
      throw new ConfigException(
          "%s, line %d: This is not valid YAML: %s."
              .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (IOException | YAMLException e) {
      throw new ConfigException(
          "%s can't be read: %s. Give --config a YAML file in UTF-8."
              .formatted(file, e.getMessage()));
    }
  }
}
