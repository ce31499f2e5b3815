package io.nightgrid.launcher.store;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.store.InputList.Item;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the list of the inputs that a job was submitted with. For a job that {@code submit} didn't
 * make, the first host to start records one, and keeps it in the job's store.
 */
public final class SubmittedInputs {
  private final JobOrder job;
  private final InputPath input;
  private final InputSource source;
  private final Store store;

  /** Kept, because the job's folder may be cleaned before postRun needs the list again. */
  private @Nullable InputList known;

  SubmittedInputs(JobOrder job, InputPath input, InputSource source, Store store) {
    this.job = job;
    this.input = input;
    this.source = source;
    this.store = store;
  }

  /** Returns the list that a host has recorded since {@code spec.retry} was last raised. */
  public static Optional<InputList> recordedIn(Store store, int retry) throws IOException {
    Optional<String> text = store.read(keyOf(retry));
    return text.isEmpty() ? Optional.empty() : Optional.of(InputList.parse(text.get()));
  }

  private static String keyOf(int retry) {
    return "inputs-" + retry + ".json";
  }

  /** Returns the list if there is one already. */
  Optional<InputList> recorded() throws IOException {
    String id = job.submission().inputList();
    return id == null ? recordedIn(store, job.submission().retry()) : InputList.read(source, id);
  }

  synchronized InputList list(InputFormat format) throws IOException, JobException {
    if (known == null) {
      String id = job.submission().inputList();
      known = id == null ? withoutSubmit(format) : read(id);
    }
    return known;
  }

  /** A list that is missing is no fault of the job, since another host may see it. */
  private InputList read(String id) throws IOException {
    return InputList.read(source, id)
        .orElseThrow(
            () ->
                new IOException(
                    ("This host finds no list of the job's inputs in %s, so it may see a stale copy"
                            + " of the job's folder. Mount the folder on every host. If the list"
                            + " was deleted, as by git clean, resume the job once it rests.")
                        .formatted(source.locate(InputList.nameOf(id).resolveSibling("")))));
  }

  private InputList withoutSubmit(InputFormat format) throws IOException, JobException {
    String folder = job.storage().path();
    if (folder != null) {
      MountCheck.HOST.check(Path.of(folder));
    }
    if (input.isNone()) {
      return InputList.ofScript(job.user(), List.of());
    }
    var recorder = new InputRecorder(source, job.user(), Set.of(), Log::note);
    JobOrder.Submission submission = job.submission();
    if (submission.equals(JobOrder.Submission.UNKNOWN)) {
      return record(recorder, format);
    }
    Optional<InputList> earlier = recordedIn(store, submission.retry());
    if (earlier.isPresent()) {
      return earlier.get();
    }
    InputList list = record(recorder, format);
    // To raise spec.retry is to accept the folder as it is.
    if (submission.retry() == 0) {
      List<Item> newer = recorder.changedSince(submission.createdAt(), list);
      List<String> names = newer.stream().filter(Item::required).map(Item::path).toList();
      if (!names.isEmpty()) {
        throw Staging.changed(names);
      }
      list = list.without(newer);
    }
    store.createIfAbsent(keyOf(submission.retry()), list.text());
    return recordedIn(store, submission.retry()).orElse(list);
  }

  private InputList record(InputRecorder recorder, InputFormat format)
      throws IOException, JobException {
    var selection = new InputSelection(format, List.of(), List.of());
    var words = new ArrayList<>(job.args());
    words.addAll(job.postRun());
    JobOrder.RestartFrom restart = job.restartFrom();
    if (restart != null && restart.deck() != null) {
      words.add(input.folder().relativize(InputPath.parseDeck(restart.deck())).toString());
    }
    InputAnalysis analysis = source.analyze(selection.format(), input, job.args());
    return recorder.record(input, selection, analysis, words);
  }
}
