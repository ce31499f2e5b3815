package io.nightgrid.cli.inputs;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.storage.JobStorageLocator;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.InputAnalysis;
import io.nightgrid.launcher.store.InputList;
import io.nightgrid.launcher.store.InputList.Item;
import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.launcher.store.InputRecorder;
import io.nightgrid.launcher.store.InputSelection;
import io.nightgrid.launcher.store.InputSource;
import io.nightgrid.launcher.store.JobStorageFactory;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.launcher.store.SubmittedInputs;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.SolverCapabilities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares a job's folder as it is now with the inputs that the job was submitted with. */
public final class InputChangeDetector {
  private final Kubectl kubectl;
  private final DynaJobView job;
  private final JobInputSpec spec;
  private final Store store;
  private final InputSource source;
  private final InputRecorder recorder;

  public InputChangeDetector(Kubectl kubectl, DynaJobView job, Consumer<String> warn)
      throws IOException, JobException {
    var folder = new JobStorageLocator(kubectl, job.json());
    this.kubectl = kubectl;
    this.job = job;
    this.spec = new JobInputSpec(job.spec());
    this.store = folder.storage().storeOf(job.uid());
    JsonNode path = job.spec().at("/storage/path");
    if (path.isTextual()) {
      this.source = JobStorageFactory.inputsInFolder(Path.of(path.asText()));
    } else {
      JobOrder.S3 s3 = folder.s3();
      this.source = JobStorageFactory.inputsInBucket(s3, folder.credentials(s3));
    }
    Set<Path> skipped =
        path.isTextual() ? RedirectedOutputFinder.in(Path.of(path.asText())) : Set.of();
    this.recorder = new InputRecorder(source, spec.user(), skipped, warn);
  }

  public Comparison compare() throws IOException, JobException {
    InputList submitted = submitted().orElse(null);
    InputPath input = spec.input();
    if (input.isNone()) {
      return ofScript(submitted);
    }
    InputSelection selection = submitted == null ? defaultSelection() : submitted.selection();
    InputAnalysis analysis = source.analyze(selection.format(), input, spec.args());
    InputList list = recorder.record(input, selection, analysis, spec.fileReferences());
    if (submitted == null) {
      List<String> newer = paths(recorder.changedSince(createdAt(), list));
      return withSavedWork(list, false, newer, analysis);
    }
    String origin = submitted.uploadedFrom();
    if (origin != null) {
      list = list.asUploadOf(submitted, recorder.changedSince(createdAt(), list));
      List<String> local = differingFrom(Path.of(origin), submitted, list);
      if (!local.isEmpty()) {
        String why = "it is only in %s, and the job runs what was uploaded".formatted(origin);
        return new Comparison(list, true, submitted.changedIn(list), local, why);
      }
    }
    return withSavedWork(list, true, submitted.changedIn(list), analysis);
  }

  public void save(InputList list) throws IOException {
    source.save(list);
  }

  private Optional<InputList> submitted() throws IOException {
    JsonNode id = job.spec().path("inputList");
    return id.isTextual()
        ? InputList.read(source, id.asText())
        : SubmittedInputs.recordedIn(store, job.spec().path("retry").asInt());
  }

  private Comparison ofScript(@Nullable InputList submitted) throws IOException {
    InputList list = submitted == null ? InputList.ofScript(spec.user(), List.of()) : submitted;
    var edited = new ArrayList<String>();
    for (Item script : list.files()) {
      if (differs(script.name(), script.digest())) {
        edited.add(script.path());
      }
    }
    String why = "the job holds the script's text as it was submitted";
    return new Comparison(list, submitted != null, List.of(), edited, why);
  }

  /** A solver that has finished runs no more, but its postRun gets the inputs anew. */
  private Comparison withSavedWork(
      InputList list, boolean hasList, List<String> changed, InputAnalysis analysis)
      throws IOException, JobException {
    History history = History.read(store);
    if (history.finished().isPresent()) {
      InputPath input = spec.input();
      var solved = new ArrayList<>(List.of(input.path()));
      analysis.files().forEach(file -> solved.add(input.resolve(file)));
      List<String> late = changed.stream().filter(path -> solved.contains(Path.of(path))).toList();
      return new Comparison(list, hasList, changed, late, "the solver has already finished");
    }
    List<String> ignored = history.checkpoints().isEmpty() ? List.of() : changed;
    return new Comparison(list, hasList, changed, ignored, "its checkpoint holds the earlier text");
  }

  /**
   * Returns the files that were corrected in the folder that was uploaded, and not in the bucket.
   */
  private static List<String> differingFrom(Path origin, InputList submitted, InputList now)
      throws IOException {
    Set<String> inBucket = Set.copyOf(submitted.changedIn(now));
    var names = new ArrayList<String>();
    for (Item file : submitted.copied()) {
      if (!inBucket.contains(file.path()) && differs(origin.resolve(file.name()), file.digest())) {
        names.add(file.path());
      }
    }
    return names;
  }

  private static boolean differs(Path file, Digest digest) throws IOException {
    return Files.isRegularFile(file) && Files.isReadable(file) && !Digest.of(file).equals(digest);
  }

  private InputSelection defaultSelection() {
    String name = job.status().path("solverName").asText(job.spec().path("solverName").asText());
    InputSelection guess = InputSelection.guess(job.spec().path("input").asText());
    try {
      JsonNode solver = kubectl.json("", "get", "solvers.nightgrid.io", name).path("spec");
      return new InputSelection(SolverCapabilities.of(solver).inputFormat(), List.of(), List.of());
    } catch (CommandException mayNotBeRead) {
      return guess;
    }
  }

  private Instant createdAt() {
    return Instant.parse(job.json().at("/metadata/creationTimestamp").asText());
  }

  private static List<String> paths(List<Item> files) {
    return files.stream().map(Item::path).toList();
  }

  /**
   * How the folder differs from the submission.
   *
   * @param list the inputs as they are now
   * @param hasSubmittedList whether the list of the submission is still there
   * @param ignored the changed files that the job's next attempt would not take
   * @param why it would not, as a clause that follows "since"
   */
  public record Comparison(
      InputList list,
      boolean hasSubmittedList,
      List<String> changed,
      List<String> ignored,
      String why) {
    /** Returns the changed files that keep the job from starting. */
    public List<String> changedAndRequired() {
      Set<String> optional =
          list.files().stream().filter(file -> !file.required()).map(Item::path).collect(toSet());
      return changed.stream().filter(path -> !optional.contains(path)).toList();
    }
  }
}
