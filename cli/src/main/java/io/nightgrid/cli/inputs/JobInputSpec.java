package io.nightgrid.cli.inputs;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a job's spec says about its inputs. */
public record JobInputSpec(JsonNode spec) {
  public MainInputPath input() throws JobSetupException {
    return MainInputPath.parse(spec.path("input").asText());
  }

  public long user() {
    return spec.at("/runAs/user").asLong();
  }

  public List<String> args() {
    return spec.path("args").valueStream().map(JsonNode::asText).toList();
  }

  /** Returns the texts in which the job may name files, relative to its input's folder. */
  public List<String> fileReferences() throws JobSetupException {
    var words = new ArrayList<>(args());
    spec.path("postRun").forEach(word -> words.add(word.asText()));
    JsonNode deck = spec.at("/restartFrom/deck");
    if (deck.isTextual()) {
      words.add(input().folder().relativize(MainInputPath.parseDeck(deck.asText())).toString());
    }
    return words;
  }

  /** The script travels in the spec. Its file is listed so that a retry can see a correction. */
  public InputFileList listOfScript(Path script) throws IOException {
    var file = new InputFileList.Item(script.toString(), ContentDigest.of(script), 0, 0, false);
    return InputFileList.ofScript(user(), List.of(file));
  }
}
