package io.nightgrid.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.script.BatchScript;
import io.nightgrid.batch.script.BatchScriptReader;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;

/** Scripts for tests, submitted by one user at one time. */
public final class ScriptFixtures {
  public static final ZonedDateTime NOW = ZonedDateTime.parse("2027-03-10T14:30:15+01:00");
  public static final SubmitContext CONTEXT = in(Path.of("/home/ann"));

  private ScriptFixtures() {}

  public static SubmitContext in(Path folder) {
    return new SubmitContext(folder, "ann", NOW, null, SiteFixtures.DEFAULT);
  }

  public static BatchScript read(String file, String text) {
    return BatchScriptReader.read(file, text.getBytes(UTF_8), CONTEXT);
  }

  public static Map<String, String> variables(ObjectNode job) {
    var variables = new HashMap<String, String>();
    job.at("/spec/env")
        .forEach(each -> variables.put(each.path("name").asText(), each.path("value").asText()));
    return variables;
  }
}
