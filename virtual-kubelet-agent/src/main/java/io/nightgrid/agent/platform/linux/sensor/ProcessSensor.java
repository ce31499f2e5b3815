package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.config.AgentConfig.ProcessScope;
import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.sensor.TerminalLister.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Senses the names and the CPU use of the processes that belong to no pod. */
public final class ProcessSensor extends HostSensor {
  /** Long enough that a backup or a mail check that wakes briefly ends no job. */
  private static final Duration CPU_AVERAGED_OVER = Duration.ofSeconds(15);

  private final long agent = ProcessHandle.current().pid();
  private final CpuUsageAverager meter = new CpuUsageAverager(CPU_AVERAGED_OVER);
  private final ProcessScope scope;
  private final TerminalLister terminals;
  private final PodActivityFilter pods;

  /** Caches names, so that a process seen before costs one small read. */
  private Map<Identity, List<String>> known = Map.of();

  private volatile long residentBytes;

  private record Identity(long pid, long startTicks, String name) {}

  public ProcessSensor(ProcessScope scope, TerminalLister terminals, PodActivityFilter pods) {
    super("process", 20_000, 5000, 1000);
    this.scope = scope;
    this.terminals = terminals;
    this.pods = pods;
  }

  @Override
  public SensorReading.Processes read() throws IOException {
    LongPredicate watched = watchedTerminals();
    var current = new HashMap<Identity, List<String>>();
    var loads = new HashMap<Long, ProcfsReader.Load>();
    for (long pid : ProcfsReader.pids()) {
      ProcfsReader.Stat process = ProcfsReader.stat(pid).orElse(null);
      if (process != null && !process.kernelThread() && watched.test(process.terminal())) {
        var identity = new Identity(pid, process.startTicks(), process.name());
        List<String> names =
            Objects.requireNonNullElseGet(known.get(identity), () -> namesOf(process));
        current.put(identity, names);
        if (!names.isEmpty() && pid != agent && process.parent() != agent) {
          loads.put(pid, process.load());
        }
      }
    }
    known = current;
    residentBytes = loads.values().stream().mapToLong(ProcfsReader.Load::residentBytes).sum();
    return new SensorReading.Processes(
        current.values().stream().flatMap(List::stream).collect(Collectors.toUnmodifiableSet()),
        meter.sample(loads, System.nanoTime()));
  }

  /** Returns the memory that these processes held at the last reading. Safe on any thread. */
  public long residentBytes() {
    return residentBytes;
  }

  private LongPredicate watchedTerminals() throws IOException {
    if (scope == ProcessScope.ALL) {
      return device -> true;
    }
    Set<Long> devices =
        terminals.list().values().stream().map(Terminal::device).collect(Collectors.toSet());
    return device -> device != 0 && devices.contains(device);
  }

  /** The kernel cuts names short. The whole one is the first word, or for a script the second. */
  private List<String> namesOf(ProcfsReader.Stat process) {
    // Reading the command line of a rank that waits for a file server could hang.
    if (pods.ownsProcess(process.pid())) {
      return List.of();
    }
    List<String> words =
        ProcfsReader.commandLine(process.pid()).stream()
            .limit(2)
            .map(word -> word.substring(word.lastIndexOf('/') + 1))
            .toList();
    // A pod's process that has just ended can't be recognized any more, so check that too.
    if (ProcfsReader.stat(process.pid()).isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            Stream.of(process.name(), words.get(0)),
            words.stream().filter(word -> word.startsWith(process.name())))
        .filter(name -> !name.isEmpty())
        .toList();
  }
}
