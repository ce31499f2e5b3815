package io.nightgrid.cli.inputs;

import static java.util.stream.Collectors.toSet;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.SolverSpecView;
import io.nightgrid.cli.storage.JobStorageLocator;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.checkpoint.CheckpointKeyLayout;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.inputs.InputFileList.Item;
import io.nightgrid.storage.inputs.InputFileSource;
import io.nightgrid.storage.inputs.InputListRecorder;
import io.nightgrid.storage.inputs.InputSelectionRules;
import io.nightgrid.storage.inputs.MainInputAnalysis;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.inputs.SubmittedInputListFinder;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.store.JobStore;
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
  private final JobStore store;
  private final InputFileSource source;
  private final InputListRecorder recorder;

  public InputChangeDetector(Kubectl kubectl, DynaJobView job, Consumer<String> warn)
      throws IOException, JobSetupException {
    var folder = new JobStorageLocator(kubectl, job);
    this.kubectl = kubectl;
    this.job = job;
    this.spec = new JobInputSpec(job.spec());
    this.store = folder.storage().storeOf(job.uid());
    String path = job.spec().storage().path();
    if (path != null) {
      this.source = JobStorageFactory.inputsInFolder(Path.of(path));
    } else {
      JobOrder.S3 s3 = folder.s3();
      this.source = JobStorageFactory.inputsInBucket(s3, folder.credentials(s3));
    }
    Set<Path> skipped = path != null ? RedirectedOutputFinder.in(Path.of(path)) : Set.of();
    this.recorder = new InputListRecorder(source, spec.user(), skipped, warn);
  }

  public Comparison compare() throws IOException, JobSetupException {
    InputFileList submitted = submitted().orElse(null);
    MainInputPath input = spec.input();
    if (input.isNone()) {
      return ofScript(submitted);
    }
    InputSelectionRules selection =
        spec.selection(submitted == null ? formatOfSolver() : submitted.selection().format());
    MainInputAnalysis analysis = source.analyze(selection.format(), input, job.spec().args());
    InputFileList list = recorder.record(input, selection, analysis, spec.fileReferences());
    if (submitted == null) {
      List<String> newer =
          recorder.changedSince(createdAt(), list).stream().map(Item::path).toList();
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

  /** Says whether the store lacks the checkpoint that the job's status names. */
  public boolean lacksLastCheckpoint() throws IOException {
    DynaJobStatus.Checkpoint last = job.status().lastCheckpoint();
    return last != null && store.read(CheckpointKeyLayout.manifest(last.number())).isEmpty();
  }

  public void save(InputFileList list) throws IOException {
    source.save(list);
  }

  private Optional<InputFileList> submitted() throws IOException, JobSetupException {
    String id = job.spec().inputList();
    if (id == null) {
      return SubmittedInputListFinder.recordedIn(store, job.spec().retry());
    }
    Optional<InputFileList> named = InputFileList.read(source, id);
    return isDeferred(named)
        ? SubmittedInputListFinder.recordedIn(store, job.spec().retry()).or(() -> named)
        : named;
  }

  /** Says whether the job has yet to list its inputs, so that nothing can have changed for it. */
  public boolean listsInputsAtStart() throws IOException, JobSetupException {
    return isDeferred(submitted());
  }

  private boolean isDeferred(Optional<InputFileList> list) throws JobSetupException {
    return list.isPresent() && list.get().isDeferredFor(spec.input());
  }

  private Comparison ofScript(@Nullable InputFileList submitted) throws IOException {
    InputFileList list =
        submitted == null ? InputFileList.ofScript(spec.user(), List.of()) : submitted;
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
      InputFileList list, boolean hasList, List<String> changed, MainInputAnalysis analysis)
      throws IOException, JobSetupException {
    ManifestHistory history = ManifestHistory.read(store);
    if (history.finished().isPresent()) {
      MainInputPath input = spec.input();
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
  private static List<String> differingFrom(Path origin, InputFileList submitted, InputFileList now)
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

  private static boolean differs(Path file, ContentDigest digest) throws IOException {
    return Files.isRegularFile(file)
        && Files.isReadable(file)
        && !ContentDigest.of(file).equals(digest);
  }

  private InputFormat formatOfSolver() {
    try {
      return SolverSpecView.get(kubectl, job.solverName()).capabilities().inputFormat();
    } catch (KubectlException mayNotBeRead) {
      return InputSelectionRules.guess(job.input()).format();
    }
  }

  private Instant createdAt() {
    return Instant.parse(job.metadata().creationTimestamp());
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
      InputFileList list,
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
