package io.nightgrid.scheduler.usage;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The part of the usage ledger that still changes. It is stored whole, in one conditional write, so
 * what has been counted and the memory of having counted it are never apart.
 *
 * @param zone in which days begin
 * @param through when the cluster was last looked at, in seconds since the epoch
 * @param horizon whatever ended before this time has been counted, or never will be
 * @param open the attempts that hold hosts, from where they have not been entered in a sheet
 * @param closed the attempts that were counted since the horizon, and when
 * @param drafts the sheets that are still written to
 * @param sealed the sheets that wait to be stored by themselves
 */
public record OpenUsageLedger(
    int version,
    ZoneId zone,
    long through,
    long horizon,
    long nextSerial,
    List<AttemptUsageInterval> open,
    Map<String, Long> closed,
    List<DailyUsageSheet> drafts,
    List<DailyUsageSheet> sealed) {
  public static final int VERSION = 1;

  public OpenUsageLedger {
    Objects.requireNonNull(zone, "zone");
    open = List.copyOf(open);
    closed = Map.copyOf(closed);
    drafts = List.copyOf(drafts);
    sealed = List.copyOf(sealed);
  }

  /**
   * Returns a book that counts from now on. Its serials start at the time, so they lie above those
   * of any book that was deleted.
   */
  public static OpenUsageLedger startingAt(Instant now, ZoneId zone) {
    long second = now.getEpochSecond();
    return new OpenUsageLedger(
        VERSION, zone, second, second, second, List.of(), Map.of(), List.of(), List.of());
  }

  public static OpenUsageLedger parse(String json) throws WireFormatException {
    return VersionedJson.read(json, OpenUsageLedger.class, VERSION);
  }

  /** Returns the book once its sealed sheets have been stored. */
  public OpenUsageLedger withoutSealed() {
    return new OpenUsageLedger(
        version, zone, through, horizon, nextSerial, open, closed, drafts, List.of());
  }

  /**
   * Returns all that the ledger knew when this book was stored, each entry once, with running
   * attempts charged so far.
   *
   * @param stored the sheets that are stored by themselves, read after this book
   */
  public List<DailyUsageSheet> allSheets(List<DailyUsageSheet> stored) {
    var bySerial = new TreeMap<Long, DailyUsageSheet>();
    Stream.concat(stored.stream(), sealed.stream())
        .filter(sheet -> sheet.serial() < nextSerial)
        .forEach(sheet -> bySerial.put(sheet.serial(), sheet));
    var sheets = new UsageSheetBuilder(zone, drafts);
    open.forEach(sheets::add);
    var all = new ArrayList<>(bySerial.values());
    all.addAll(sheets.full());
    all.addAll(sheets.all());
    return all;
  }
}
