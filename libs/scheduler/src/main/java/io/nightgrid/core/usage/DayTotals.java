package io.nightgrid.core.usage;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One day's totals, while they are added to. */
final class DayTotals {
  /** Beyond so many headings in a day, further VOs are booked as one. */
  static final int MOST_HEADINGS = 2000;

  private static final int MOST_OPENINGS = 100;

  private final Map<Heading, Tally> lines = new LinkedHashMap<>();
  private final Map<String, Tally> endings = new TreeMap<>();
  private final Map<String, Map<String, Long>> desktopSeconds = new TreeMap<>();
  private final List<Sheet.Opening> openings = new ArrayList<>();

  void add(Sheet sheet) {
    sheet.lines().forEach(line -> lines.merge(line.heading(), line.tally(), Tally::plus));
    sheet.endings().forEach((reason, tally) -> endings.merge(reason, tally, Tally::plus));
    sheet.desktopSeconds().forEach((pool, states) -> count(pool, states, 1));
    openings.addAll(sheet.openings());
  }

  void add(Run run) {
    Heading heading = run.gang().heading();
    boolean fits = lines.size() < MOST_HEADINGS || lines.containsKey(heading);
    Tally tally = run.tally();
    lines.merge(fits ? heading : heading.withOtherVo(), tally, Tally::plus);
    if (run.end() != null) {
      // An attempt's time may lie on several days, and has no ending on any but the last.
      var ended = new Tally(0, tally.lostCoreSeconds(), tally.attempts(), tally.ownerReturns());
      endings.merge(run.end().reason(), ended, Tally::plus);
    }
  }

  void add(Map<String, Map<String, Long>> desktops, long from, long to) {
    desktops.forEach((pool, states) -> count(pool, states, to - from));
    int last = openings.size() - 1;
    if (last >= 0 && (openings.get(last).to() >= from || openings.size() >= MOST_OPENINGS)) {
      openings.set(last, new Sheet.Opening(openings.get(last).from(), to));
    } else {
      openings.add(new Sheet.Opening(from, to));
    }
  }

  Sheet sheet(LocalDate day) {
    return new Sheet(
        Sheet.VERSION,
        0,
        Sheet.Kind.TOTALS,
        day,
        lines.entrySet().stream()
            .map(line -> new Sheet.Line(line.getKey(), line.getValue()))
            .toList(),
        endings,
        desktopSeconds,
        openings,
        List.of());
  }

  private void count(String pool, Map<String, Long> states, long times) {
    Map<String, Long> sums = desktopSeconds.computeIfAbsent(pool, any -> new TreeMap<>());
    states.forEach((state, count) -> sums.merge(state, count * times, Long::sum));
  }
}
