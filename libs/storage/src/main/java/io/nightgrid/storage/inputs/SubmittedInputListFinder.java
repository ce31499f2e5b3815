package io.nightgrid.storage.inputs;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.inputs.InputFileList.Item;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the list of the inputs that a job was submitted with. For a job that {@code submit} didn't
 * make, or whose inputs earlier jobs may write, the first host to start records one, and keeps it
 * in the job's store.
 */
public final class SubmittedInputListFinder {
  private final JobOrder job;
  private final MainInputPath input;
  private final InputFileSource source;
  private final JobStore store;

  /** Kept, because the job's folder may be cleaned before postRun needs the list again. */
  private @Nullable InputFileList known;

  SubmittedInputListFinder(
      JobOrder job, MainInputPath input, InputFileSource source, JobStore store) {
    this.job = job;
    this.input = input;
    this.source = source;
    this.store = store;
  }

  /** Returns the list that a host has recorded since {@code spec.retry} was last raised. */
  public static Optional<InputFileList> recordedIn(JobStore store, int retry) throws IOException {
    Optional<String> text = store.read(keyOf(retry));
    return text.isEmpty() ? Optional.empty() : Optional.of(InputFileList.parse(text.get()));
  }

  private static String keyOf(int retry) {
    return "inputs-" + retry + ".json";
  }

  /** Returns the list if there is one already. */
  Optional<InputFileList> recorded() throws IOException {
    String id = job.submission().inputList();
    Optional<InputFileList> named = id == null ? Optional.empty() : InputFileList.read(source, id);
    return id == null || named.filter(list -> list.isDeferredFor(input)).isPresent()
        ? recordedIn(store, job.submission().retry())
        : named;
  }

  synchronized InputFileList list(InputFormat format) throws IOException, JobSetupException {
    if (known == null) {
      String id = job.submission().inputList();
      InputFileList named = id == null ? withoutSubmit(format) : read(id);
      known =
          id != null && named.isDeferredFor(input)
              ? recordOnce(named.selection().format(), true)
              : named;
    }
    return known;
  }

  /** A list that is missing is not an error of the job, since another host may see it. */
  private InputFileList read(String id) throws IOException {
    String folder = source.locate(InputFileList.nameOf(id).resolveSibling(""));
    String message =
        "This host finds no list of the job's inputs in %s, so it may see a stale copy"
            + " of the job's folder. Mount the folder on every host. If the list"
            + " was deleted, as by git clean, resume the job once it is suspended.";
    return InputFileList.read(source, id)
        .orElseThrow(() -> new IOException(message.formatted(folder)));
  }

  private InputFileList withoutSubmit(InputFormat format) throws IOException, JobSetupException {
    String folder = job.storage().path();
    if (folder != null) {
      MissingMountCheck.HOST.check(Path.of(folder));
    }
    if (input.isNone()) {
      return InputFileList.ofScript(job.user(), List.of());
    }
    JobOrder.Submission submission = job.submission();
    // A user who raises spec.retry accepts the folder as it is now.
    return recordOnce(format, submission.retry() > 0 || submission.followsOtherJobs());
  }

  private InputFileList recordOnce(InputFormat format, boolean takesNewerFiles)
      throws IOException, JobSetupException {
    var recorder = new InputListRecorder(source, job.user(), Set.of(), PodLog::note);
    JobOrder.Submission submission = job.submission();
    var selection = new InputSelectionRules(format, submission.include(), submission.exclude());
    if (submission.equals(JobOrder.Submission.UNKNOWN)) {
      return record(recorder, selection);
    }
    Optional<InputFileList> earlier = recordedIn(store, submission.retry());
    if (earlier.isPresent()) {
      return earlier.get();
    }
    InputFileList list = record(recorder, selection);
    if (!takesNewerFiles) {
      List<Item> newer = recorder.changedSince(submission.createdAt(), list);
      List<String> names = newer.stream().filter(Item::required).map(Item::path).toList();
      if (!names.isEmpty()) {
        throw InputStager.changedException(names);
      }
      list = list.without(newer);
    }
    store.createIfAbsent(keyOf(submission.retry()), list.text());
    return recordedIn(store, submission.retry()).orElse(list);
  }

  private InputFileList record(InputListRecorder recorder, InputSelectionRules selection)
      throws IOException, JobSetupException {
    var words = new ArrayList<>(job.args());
    words.addAll(job.postRun());
    JobOrder.RestartFrom restart = job.restartFrom();
    if (restart != null && restart.deck() != null) {
      words.add(input.folder().relativize(MainInputPath.parseDeck(restart.deck())).toString());
    }
    MainInputAnalysis analysis = source.analyze(selection.format(), input, job.args());
    return recorder.record(input, selection, analysis, words);
  }
}
