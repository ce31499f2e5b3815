package io.nightgrid.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.mustachejava.DefaultMustacheFactory;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.protocol.wire.VersionedJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The report as one HTML file that loads nothing else. The template escapes every value but the
 * page's own style and script, and that script only ever sets text.
 */
final class HtmlReportWriter {
  private static final DateTimeFormatter NIGHT =
      DateTimeFormatter.ofPattern("EEEE d MMMM", Locale.ENGLISH);
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("d MMMM uuuu, HH:mm", Locale.ENGLISH);

  private HtmlReportWriter() {}

  static String of(UsageLedgerExcerpt ledger, UsageReport report) {
    var values = new HashMap<String, Object>();
    values.put("title", ledger.period().title());
    values.put("zone", report.timeZone());
    values.put("asOf", MOMENT.format(ledger.asOf().atZone(ledger.zone())));
    values.put("cards", HtmlPanelBuilder.cards(report));
    values.put("onlyObserved", report.onlyObserved());
    values.put("anyObserved", !report.observed().isEmpty());
    values.put("observedCards", ObservationTables.cards(report.observed()));
    values.put("observed", report.observed().stream().map(ObservationTables::of).toList());
    values.put("uses", HtmlPanelBuilder.uses(report));
    values.put("endings", HtmlPanelBuilder.endings(report));
    values.put("desktops", HtmlPanelBuilder.desktops(report));
    values.put("calendar", HtmlPanelBuilder.calendar(ledger));
    var teams = report.teams().stream().map(team -> TerminalWriter.escape(team.name())).toList();
    values.put("teams", VersionedJson.write(teams));
    var nights = new ArrayList<Map<String, String>>();
    for (var night : NightTimeline.allIn(ledger).entrySet()) {
      LocalDate day = night.getKey();
      String json = VersionedJson.write(night.getValue());
      nights.add(Map.of("day", day.toString(), "label", NIGHT.format(day), "json", json));
    }
    values.put("nights", nights);
    values.put("anyNight", !nights.isEmpty());
    long incomplete = NightTimeline.incompleteDays(ledger);
    values.put("incompleteDays", incomplete == 0 ? List.of() : List.of(incomplete));
    values.put("style", resource("page.css"));
    values.put("script", resource("layout.js") + resource("drawing.js") + resource("controls.js"));

    var html = new StringWriter();
    new DefaultMustacheFactory()
        .compile(new StringReader(resource("page.mustache")), "page")
        .execute(html, values);
    return html.toString();
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(HtmlReportWriter.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
