package io.nightgrid.cli.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.nightgrid.cli.terminal.TerminalWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.function.Consumer;

/** A small site at night, as the API server would list it. */
public final class SampleSite {
  public static final Instant NOW = Instant.parse("2027-01-12T02:00:00Z");

  private SampleSite() {}

  /** Returns the site, with its JobQueues replaced by the given YAML list unless that is empty. */
  public static SiteInventory inventory(String queues) {
    try {
      var yaml = new YAMLMapper();
      JsonNode site = yaml.readTree(SampleSite.class.getResource("site.yaml"));
      JsonNode otherQueues = yaml.readTree(queues);
      return new SiteInventory(
          (input, verb, arguments) -> {
            String kind = arguments[0].replaceAll("\\?.*", "").replaceAll(".*/", "");
            boolean replaced = kind.equals("jobqueues") && !queues.isEmpty();
            return "{\"items\": " + (replaced ? otherQueues : site.path(kind)) + "}";
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns what is printed, with one space between columns. */
  public static String printed(Consumer<TerminalWriter> printer) {
    var text = new StringWriter();
    printer.accept(new TerminalWriter(new PrintWriter(text)));
    return text.toString().replaceAll(" +", " ");
  }
}
