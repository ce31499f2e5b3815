package io.nightgrid.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.api.v1alpha1.UsageRecordSpec;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.ApiResource;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.protocol.wire.CompressedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.scheduler.usage.DailyUsageSheet;
import io.nightgrid.scheduler.usage.UnsealedUsageLedger;
import io.nightgrid.scheduler.usage.UsageRecordNaming;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * The usage ledger's sheets for some days.
 *
 * @param asOf when the operator last stored it
 */
record UsageLedgerExcerpt(
    ReportPeriod period, ZoneId zone, Instant asOf, List<DailyUsageSheet> sheets) {
  private static final String KIND = ApiKind.USAGE_RECORD.resource();

  static UsageLedgerExcerpt read(
      Kubectl kubectl, ReportPeriod.Request days, boolean withTimelines, Instant now) {
    JsonNode current =
        kubectl.json("", "get", KIND, UsageRecordNaming.OPEN_LEDGER, "--ignore-not-found");
    if (current.isMissingNode()) {
      throw CommandException.unavailable(
          "There is no UsageRecord %s, which the operator writes when it starts. See that the operator runs."
              .formatted(UsageRecordNaming.OPEN_LEDGER));
    }
    // The open ledger is read first, because it says which stored sheets count.
    UnsealedUsageLedger ledger =
        unpack(ApiKind.USAGE_RECORD.bind(current), UnsealedUsageLedger::parse);
    ReportPeriod period = days.on(LocalDate.ofInstant(now, ledger.zone()));
    String selector = UsageRecordNaming.between(period.first(), period.last(), withTimelines);
    var stored = new ArrayList<DailyUsageSheet>();
    JsonNode records = kubectl.json("", "get", KIND, "--selector=" + selector);
    for (var record : ApiKind.USAGE_RECORD.bindItems(records)) {
      stored.add(unpack(record, DailyUsageSheet::parse));
    }
    return of(ledger, stored, period);
  }

  static UsageLedgerExcerpt of(
      UnsealedUsageLedger ledger, List<DailyUsageSheet> stored, ReportPeriod period) {
    return new UsageLedgerExcerpt(
        period,
        ledger.zone(),
        Instant.ofEpochSecond(ledger.through()),
        ledger.allSheets(stored).stream().filter(sheet -> period.contains(sheet.day())).toList());
  }

  private static <T> T unpack(ApiResource<UsageRecordSpec, ?> record, Parser<T> parser) {
    try {
      return parser.parse(CompressedJson.decompress(record.spec().content()));
    } catch (WireFormatException e) {
      throw CommandException.refused(
          "UsageRecord %s can't be read. %s If it is damaged, restore it, or delete it to report without it."
              .formatted(record.name(), e.getMessage()),
          e);
    }
  }

  private interface Parser<T> {
    T parse(String json) throws WireFormatException;
  }
}
