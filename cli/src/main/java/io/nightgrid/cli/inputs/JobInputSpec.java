package io.nightgrid.cli.inputs;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.inputs.InputSelectionRules;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a job's spec says about its inputs. */
public record JobInputSpec(DynaJobSpec spec) {
  public MainInputPath input() throws JobSetupException {
    return MainInputPath.parse(Objects.toString(spec.input(), ""));
  }

  /** Returns how the inputs are chosen, for a main input that is read in the given format. */
  public InputSelectionRules selection(InputFormat format) {
    return new InputSelectionRules(
        format,
        Objects.requireNonNullElse(spec.include(), List.of()),
        Objects.requireNonNullElse(spec.exclude(), List.of()));
  }

  public long user() {
    return spec.runAs().user();
  }

  public @Nullable String restartDeck() {
    return spec.restartFrom() == null ? null : spec.restartFrom().deck();
  }

  /** Returns the texts in which the job may name files, relative to its input's folder. */
  public List<String> fileReferences() throws JobSetupException {
    var words = new ArrayList<>(spec.args());
    words.addAll(Objects.requireNonNullElse(spec.postRun(), List.of()));
    String deck = restartDeck();
    if (deck != null) {
      words.add(input().folder().relativize(MainInputPath.parseDeck(deck)).toString());
    }
    return words;
  }

  /** The script travels in the spec. Its file is listed so that a retry can see a correction. */
  public InputFileList listOfScript(Path script) throws IOException {
    var file = new InputFileList.Item(script.toString(), ContentDigest.of(script), 0, 0, false);
    return InputFileList.ofScript(user(), List.of(file));
  }
}
