package io.nightgrid.agent.sensing;

import io.nightgrid.agent.config.AgentConfig.ProcessScope;
import io.nightgrid.agent.host.Procfs;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Senses the names of the processes that belong to no pod. */
public final class ProcessSensor implements Sensor {
  private final ProcessScope scope;
  private final Terminals terminals;
  private final OwnWork ownWork;

  /** Spares all but one small read for each process seen before. */
  private Map<Procfs.Stat, List<String>> known = Map.of();

  public ProcessSensor(ProcessScope scope, Terminals terminals, OwnWork ownWork) {
    this.scope = scope;
    this.terminals = terminals;
    this.ownWork = ownWork;
  }

  @Override
  public String name() {
    return "process";
  }

  @Override
  public Duration rest(boolean podsRunning) {
    return Duration.ofSeconds(podsRunning ? 1 : 5);
  }

  @Override
  public Observation.Processes read() throws IOException {
    LongPredicate watched = watchedTerminals();
    var current = new HashMap<Procfs.Stat, List<String>>();
    for (long pid : Procfs.pids()) {
      Procfs.stat(pid)
          .filter(process -> watched.test(process.terminal()))
          .ifPresent(
              process -> {
                List<String> names = known.get(process);
                current.put(process, names == null ? namesOf(process) : names);
              });
    }
    known = current;
    return new Observation.Processes(
        current.values().stream().flatMap(List::stream).collect(Collectors.toUnmodifiableSet()));
  }

  private LongPredicate watchedTerminals() throws IOException {
    if (scope == ProcessScope.ALL) {
      return device -> true;
    }
    Set<Long> devices =
        terminals.list().values().stream()
            .map(Terminals.Terminal::device)
            .collect(Collectors.toSet());
    return device -> device != 0 && devices.contains(device);
  }

  /** The kernel cuts names short. The whole one is the first word, or for a script the second. */
  private List<String> namesOf(Procfs.Stat process) {
    List<String> words =
        Procfs.commandLine(process.pid()).stream()
            .limit(2)
            .map(word -> word.substring(word.lastIndexOf('/') + 1))
            .toList();
    // A pod's process that has just ended can't be recognised any more, so check that last.
    if (ownWork.ownsProcess(process.pid()) || Procfs.stat(process.pid()).isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            Stream.of(process.name(), words.get(0)),
            words.stream().filter(word -> word.startsWith(process.name())))
        .filter(name -> !name.isEmpty())
        .toList();
  }
}
