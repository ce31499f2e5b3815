package io.nightgrid.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.core.usage.Book;
import io.nightgrid.core.usage.Sheet;
import io.nightgrid.core.usage.Shelf;
import io.nightgrid.protocol.wire.CompressedJson;
import io.nightgrid.protocol.wire.WireFormatException;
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
record Ledger(Period period, ZoneId zone, Instant asOf, List<Sheet> sheets) {
  private static final String KIND = "usagerecords.nightgrid.io";

  static Ledger read(Kubectl kubectl, Period.Wish days, boolean withTimelines, Instant now) {
    JsonNode current = kubectl.json("", "get", KIND, Shelf.BOOK, "--ignore-not-found");
    if (current.isMissingNode()) {
      throw new CommandException(
          Exit.UNAVAILABLE,
          "There is no UsageRecord %s, which the operator writes when it starts. See that the operator runs."
              .formatted(Shelf.BOOK));
    }
    // The book comes first: it says which of the sheets that are read after it are its own.
    Book book = unpack(current, Book::parse);
    Period period = days.on(LocalDate.ofInstant(now, book.zone()));
    String selector = Shelf.between(period.first(), period.last(), withTimelines);
    var stored = new ArrayList<Sheet>();
    for (JsonNode record : kubectl.json("", "get", KIND, "--selector=" + selector).path("items")) {
      stored.add(unpack(record, Sheet::parse));
    }
    return of(book, stored, period);
  }

  static Ledger of(Book book, List<Sheet> stored, Period period) {
    return new Ledger(
        period,
        book.zone(),
        Instant.ofEpochSecond(book.through()),
        book.with(stored).stream().filter(sheet -> period.contains(sheet.day())).toList());
  }

  private static <T> T unpack(JsonNode record, Parser<T> parser) {
    try {
      return parser.parse(CompressedJson.decompress(record.at("/spec/content").asText()));
    } catch (WireFormatException e) {
      throw new CommandException(
          Exit.REFUSED,
          "UsageRecord %s can't be read. %s If it is damaged, restore it, or delete it to report without it."
              .formatted(record.at("/metadata/name").asText(), e.getMessage()),
          e);
    }
  }

  private interface Parser<T> {
    T parse(String json) throws WireFormatException;
  }
}
