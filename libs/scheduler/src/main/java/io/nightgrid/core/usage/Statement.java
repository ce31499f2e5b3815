package io.nightgrid.core.usage;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The sums over some sheets. Every way of dividing them adds up to the same total. */
public final class Statement {
  private final List<Sheet> sheets;
  private final Sheet sum;

  public Statement(List<Sheet> sheets) {
    this.sheets = List.copyOf(sheets);
    var totals = new DayTotals();
    sheets.forEach(totals::add);
    sum = totals.sheet(LocalDate.EPOCH);
  }

  public Tally total() {
    return total(sum);
  }

  /** Divides the total by a part of the heading, such as {@code Heading::team}. */
  public SortedMap<String, Tally> by(Function<Heading, String> part) {
    var sums = new TreeMap<String, Tally>();
    sum.lines().forEach(line -> sums.merge(part.apply(line.heading()), line.tally(), Tally::plus));
    return sums;
  }

  public SortedMap<LocalDate, Tally> byDay() {
    var sums = new TreeMap<LocalDate, Tally>();
    sheets.forEach(sheet -> sums.merge(sheet.day(), total(sheet), Tally::plus));
    return sums;
  }

  /** Returns the attempts and the work lost, by why the attempts ended. */
  public Map<String, Tally> byEnding() {
    return new TreeMap<>(sum.endings());
  }

  /** Returns the time that desktops spent in each state while their pool was lending, by pool. */
  public Map<String, Map<String, Long>> desktopSeconds() {
    return sum.desktopSeconds();
  }

  private static Tally total(Sheet sheet) {
    return sheet.lines().stream().map(Sheet.Line::tally).reduce(Tally.NONE, Tally::plus);
  }
}
