package io.nightgrid.scheduler.usage;

import io.nightgrid.protocol.wire.CompressedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operator's ledger and what it has stored, with crashes on request. */
final class LedgerFixture {
  static final ZoneId DETROIT = ZoneId.of("America/Detroit");

  /** 19:00 in Detroit, on the last day of a month. */
  static final long EVENING = Instant.parse("2027-02-01T00:00:00Z").getEpochSecond();

  static final UsageKey CRASH = new UsageKey("crash", "long", "studio", "", 4211);

  private final List<DailyUsageSheet> storedSheets = new ArrayList<>();
  private UnsealedUsageLedger ledger =
      UnsealedUsageLedger.startingAt(Instant.ofEpochSecond(EVENING), DETROIT);
  private String stored = CompressedJson.compress(ledger);

  /** Returns an interval of twelve ranks. Times are seconds after {@link #EVENING}. */
  static AttemptUsageInterval run(
      String job, long from, long to, @Nullable String ending, long... checkpoint) {
    var gang =
        new AttemptUsageInterval.Gang(
            job + "/1", job, 1, CRASH, 12, List.of("ws-1", "ws-2", "ws-3"));
    return new AttemptUsageInterval(
        gang,
        EVENING + from,
        EVENING + to,
        EVENING + (checkpoint.length == 0 ? from : checkpoint[0]),
        checkpoint.length == 0 ? List.of() : List.of(EVENING + checkpoint[0]),
        ending == null ? null : new AttemptUsageInterval.End(ending, null));
  }

  static AttemptUsageInterval running(String job, long from, long... checkpoint) {
    return run(job, from, from, null, checkpoint);
  }

  UsageAccumulator.Result sample(long at, AttemptUsageInterval... runs) {
    return sample(at, List.of(runs), Map.of());
  }

  UsageAccumulator.Result sample(
      long at, List<AttemptUsageInterval> runs, Map<String, Map<String, Long>> desktops) {
    var sample =
        new UsageAccumulator.Sample(
            Instant.ofEpochSecond(EVENING + at), DETROIT, runs, desktops, Map.of());
    UsageAccumulator.Result step = UsageAccumulator.next(ledger, sample, Duration.ofDays(7));
    ledger = step.ledger();
    return step;
  }

  void save() {
    stored = CompressedJson.compress(ledger);
  }

  void saveWithSheets() {
    save();
    storedSheets.addAll(ledger.sealed());
    ledger = ledger.withoutSealed();
  }

  void crash() throws WireFormatException {
    ledger = UnsealedUsageLedger.parse(CompressedJson.decompress(stored));
  }

  UnsealedUsageLedger ledger() {
    return ledger;
  }

  List<DailyUsageSheet> storedSheets() {
    return storedSheets;
  }

  PeriodUsageSummary summary() {
    return new PeriodUsageSummary(ledger.allSheets(storedSheets));
  }
}
