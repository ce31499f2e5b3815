package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.config.AgentConfig.ProcessScope;
import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensingPace;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.sensor.TerminalLister.Terminal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Senses the processes that belong to no pod: their names, the CPU use of those that work for a
 * person, and the remote sessions that have no terminal or X server to ask.
 */
public final class ProcessSensor extends HostSensor {
  /** Long enough that a backup or a mail check that wakes briefly ends no job. */
  private static final Duration CPU_AVERAGED_OVER = Duration.ofSeconds(15);

  private final long agent = ProcessHandle.current().pid();
  private final CpuUsageAverager meter = new CpuUsageAverager(CPU_AVERAGED_OVER);
  private final ProcessScope scope;
  private final TerminalLister terminals;
  private final PodActivityFilter pods;

  /** Caches what doesn't change, so that a process seen before costs one small read. */
  private Map<Identity, Description> known = Map.of();

  private SensingPace pace = SensingPace.CLOSED;
  private Input remoteInput = Input.NEVER;
  private volatile long residentBytes;

  private record Identity(long pid, long startTicks, String name) {}

  private record Description(List<String> names, boolean worksForPerson, boolean noMachine) {
    static final Description IGNORED = new Description(List.of(), false, false);
  }

  public ProcessSensor(ProcessScope scope, TerminalLister terminals, PodActivityFilter pods) {
    super("process", 20_000, 5000, 1000);
    this.scope = scope;
    this.terminals = terminals;
    this.pods = pods;
  }

  @Override
  public void prepare(SensingPace pace, Runnable readNow) {
    this.pace = pace;
  }

  @Override
  public SensorReading.Processes read() throws IOException {
    Map<Long, ProcfsReader.Stat> processes = watchedProcesses();
    var current = new HashMap<Identity, Description>();
    var loads = new HashMap<Long, ProcfsReader.Load>();
    for (ProcfsReader.Stat process : processes.values()) {
      var identity = new Identity(process.pid(), process.startTicks(), process.name());
      Description seen = known.get(identity);
      Description description = seen == null ? describe(process) : seen;
      current.put(identity, description);
      if (description.worksForPerson() && process.pid() != agent && process.parent() != agent) {
        loads.put(process.pid(), process.load());
      }
      // A command must outlast one reading, or a script's "ssh HOST uptime" would end jobs by
      // chance.
      if (description.noMachine() || (seen != null && isSshCommand(process, processes))) {
        remoteInput = new Input(Instant.now().plus(interval(pace)));
      }
    }
    known = current;
    residentBytes = loads.values().stream().mapToLong(ProcfsReader.Load::residentBytes).sum();
    return new SensorReading.Processes(
        current.values().stream()
            .flatMap(description -> description.names().stream())
            .collect(Collectors.toUnmodifiableSet()),
        meter.sample(loads, System.nanoTime()),
        remoteInput);
  }

  /** Returns the memory that these processes held at the last reading. Safe on any thread. */
  public long residentBytes() {
    return residentBytes;
  }

  private Map<Long, ProcfsReader.Stat> watchedProcesses() throws IOException {
    LongPredicate watched = watchedTerminals();
    return ProcfsReader.pids().stream()
        .flatMap(pid -> ProcfsReader.stat(pid).stream())
        .filter(process -> !process.kernelThread() && watched.test(process.terminal()))
        .collect(Collectors.toMap(ProcfsReader.Stat::pid, process -> process, (one, same) -> one));
  }

  private LongPredicate watchedTerminals() throws IOException {
    if (scope == ProcessScope.ALL) {
      return device -> true;
    }
    Set<Long> devices =
        terminals.list().values().stream().map(Terminal::device).collect(Collectors.toSet());
    return device -> device != 0 && devices.contains(device);
  }

  private boolean isSshCommand(ProcfsReader.Stat process, Map<Long, ProcfsReader.Stat> processes) {
    ProcfsReader.Stat parent = processes.get(process.parent());
    return parent != null
        && ProcessClassifier.isSshCommand(process, parent)
        && !pods.ownsProcess(process.pid());
  }

  private Description describe(ProcfsReader.Stat process) {
    long pid = process.pid();
    // Reading the command line of a rank that waits for a file server could hang.
    if (pods.ownsProcess(pid)) {
      return Description.IGNORED;
    }
    List<String> commandLine = ProcfsReader.commandLine(pid);
    // An agent that watches only some terminals takes all that runs on them for its owner's.
    boolean worksForPerson =
        scope != ProcessScope.ALL
            || ProcessClassifier.worksForPerson(ProcfsReader.cgroups(pid), ProcfsReader.user(pid));
    // A pod's process that has just ended can't be recognized any more, so check that too.
    if (ProcfsReader.stat(pid).isEmpty()) {
      return Description.IGNORED;
    }
    return new Description(
        namesOf(process, commandLine),
        worksForPerson,
        ProcessClassifier.servesNoMachineClient(process.name(), commandLine));
  }

  /** The kernel cuts names short. The whole one is the first word, or for a script the second. */
  private static List<String> namesOf(ProcfsReader.Stat process, List<String> commandLine) {
    List<String> words =
        commandLine.stream()
            .limit(2)
            .map(word -> word.substring(word.lastIndexOf('/') + 1))
            .toList();
    return Stream.concat(
            Stream.of(process.name(), words.get(0)),
            words.stream().filter(word -> word.startsWith(process.name())))
        .filter(name -> !name.isEmpty())
        .toList();
  }
}
