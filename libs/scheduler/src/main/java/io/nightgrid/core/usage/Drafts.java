package io.nightgrid.core.usage;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A working copy of a book's drafts. It cuts what is entered at each midnight. */
final class Drafts {
  /** A timeline's sheet is full at this weight, in units of some five bytes once compressed. */
  private static final int FULL = 20_000;

  private static final int WEIGHT_OF_RUN = 10;

  private final ZoneId zone;
  private final Map<LocalDate, DayTotals> totals = new TreeMap<>();
  private final Map<LocalDate, List<Run>> timelines = new TreeMap<>();
  private final Map<LocalDate, Integer> weights = new TreeMap<>();
  private final List<Sheet> full = new ArrayList<>();

  Drafts(ZoneId zone, List<Sheet> drafts) {
    this.zone = zone;
    for (Sheet sheet : drafts) {
      totalsOf(sheet.day()).add(sheet);
      sheet.runs().forEach(run -> draw(sheet.day(), run));
    }
  }

  void enter(Run run) {
    Run rest = run;
    for (long cut = midnightAfter(rest.from()); cut < rest.to(); cut = midnightAfter(cut)) {
      enterWithinDay(rest.before(cut));
      rest = rest.after(cut);
    }
    enterWithinDay(rest);
  }

  /** Enters that so many desktops were in each state for that time. */
  void enter(Map<String, Map<String, Long>> desktops, long from, long to) {
    for (long begin = from; begin < to; begin = midnightAfter(begin)) {
      totalsOf(dayOf(begin)).add(desktops, begin, Math.min(to, midnightAfter(begin)));
    }
  }

  /** Returns the parts of timelines that have filled up, which {@link #all} leaves out. */
  List<Sheet> full() {
    return List.copyOf(full);
  }

  List<Sheet> all() {
    return Stream.concat(
            totals.entrySet().stream().map(day -> day.getValue().sheet(day.getKey())),
            timelines.entrySet().stream().map(day -> Sheet.timeline(day.getKey(), day.getValue())))
        .toList();
  }

  LocalDate dayOf(long second) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), zone);
  }

  private long midnightAfter(long second) {
    return dayOf(second).plusDays(1).atStartOfDay(zone).toEpochSecond();
  }

  private void enterWithinDay(Run run) {
    LocalDate day = dayOf(run.from());
    totalsOf(day).add(run);
    draw(day, run);
  }

  private void draw(LocalDate day, Run run) {
    List<Run> runs = timelines.computeIfAbsent(day, any -> new ArrayList<>());
    runs.add(run);
    int weight = WEIGHT_OF_RUN + run.gang().hosts().size() + run.checkpoints().size();
    if (weights.merge(day, weight, Integer::sum) >= FULL) {
      full.add(Sheet.timeline(day, runs));
      timelines.remove(day);
      weights.remove(day);
    }
  }

  private DayTotals totalsOf(LocalDate day) {
    return totals.computeIfAbsent(day, any -> new DayTotals());
  }
}
