package io.nightgrid.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.kubectl.ApiJson;
import java.util.List;
import java.util.function.Consumer;

/** Prints jobs for {@code -o} as kubectl would, so that {@code kubectl apply} takes them back. */
public record JobPrinter(OutputOption output, TerminalWriter out) {
  /**
   * Prints the jobs, or has {@code asText} do it.
   *
   * @param single whether one job was asked for by name, and so needs no List around it
   */
  public void print(List<DynaJobView> jobs, boolean single, Consumer<TerminalWriter> asText) {
    if (output.format() == OutputOption.Format.NAME) {
      out.lines(jobs.stream().map(DynaJobView::reference));
    } else {
      output.print(single && jobs.size() == 1 ? jobs.get(0).json() : list(jobs), asText);
    }
  }

  public boolean isText() {
    return output.isText();
  }

  public static JsonNode list(List<DynaJobView> jobs) {
    ObjectNode list = ApiJson.object().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items").addAll(jobs.stream().map(DynaJobView::json).toList());
    return list;
  }
}
