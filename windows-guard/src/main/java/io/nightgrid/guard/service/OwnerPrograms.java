package io.nightgrid.guard.service;

import io.nightgrid.guard.win32.WindowsProcess;
import io.nightgrid.protocol.policy.LendingCriteria;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the forbidden programs among the processes, and averages the CPU use of logins. */
final class OwnerPrograms {
  private static final long WINDOW_MILLIS = 15_000;

  private final Deque<Sample> samples = new ArrayDeque<>();
  private Map<Long, Long> cpuMillisBefore = Map.of();

  private record Sample(long atMillis, long usedMillis) {}

  /** A name counts with and without ".exe", so that one pool can hold Linux and Windows. */
  static Set<String> forbidden(List<WindowsProcess> processes, List<String> patterns) {
    var tests =
        patterns.stream()
            .map(each -> LendingCriteria.processPattern(each).asMatchPredicate())
            .toList();
    return processes.stream()
        .map(WindowsProcess::name)
        .flatMap(name -> Stream.of(name, name.replaceFirst("(?i)\\.exe$", "")))
        .filter(name -> tests.stream().anyMatch(test -> test.test(name)))
        .collect(Collectors.toSet());
  }

  /** Returns the thousandths of a core that the processes of logins have used lately. */
  long milliCpu(List<WindowsProcess> processes, Set<Integer> logins, long millis) {
    long used = 0;
    for (WindowsProcess process : processes) {
      if (logins.contains(process.session()) && !cpuMillisBefore.isEmpty()) {
        used += Math.max(0, process.cpuMillis() - cpuMillisBefore.getOrDefault(process.id(), 0L));
      }
    }
    cpuMillisBefore =
        processes.stream()
            .collect(Collectors.toMap(WindowsProcess::id, WindowsProcess::cpuMillis, Math::max));
    samples.add(new Sample(millis, used));
    samples.removeIf(sample -> millis - sample.atMillis() >= WINDOW_MILLIS);
    return samples.stream().mapToLong(Sample::usedMillis).sum() * 1000 / WINDOW_MILLIS;
  }
}
