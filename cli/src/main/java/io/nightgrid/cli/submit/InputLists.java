package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.cli.inputs.InputSpec;
import io.nightgrid.cli.inputs.OwnOutputs;
import io.nightgrid.cli.inputs.ScratchRequest;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.storage.JobFolder;
import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.store.InputAnalysis;
import io.nightgrid.launcher.store.InputList;
import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.launcher.store.InputRecorder;
import io.nightgrid.launcher.store.InputSelection;
import io.nightgrid.launcher.store.InputSource;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the inputs of a submission's jobs, and makes the lists by which their hosts copy them. */
final class InputLists {
  private final InputOptions options;
  private final Solvers solvers;
  private final List<Draft> drafts;
  private final Consumer<String> warn;
  private final Map<List<Object>, InputRecorder> recorders = new HashMap<>();
  private final IdentityHashMap<Draft, InputAnalysis> analyses = new IdentityHashMap<>();
  private final IdentityHashMap<Draft, InputList> lists = new IdentityHashMap<>();

  InputLists(InputOptions options, Solvers solvers, List<Draft> drafts, Consumer<String> warn) {
    this.options = options;
    this.solvers = solvers;
    this.drafts = drafts;
    this.warn = warn;
  }

  InputAnalysis analysisOf(Draft draft) {
    Path folder = draft.folder();
    if (folder == null || !draft.spec().has("input")) {
      return InputAnalysis.UNKNOWN;
    }
    Path main = folder.resolve(draft.spec().path("input").asText());
    return analyses.computeIfAbsent(
        draft, any -> InputAnalysis.of(formatOf(draft), main, new InputSpec(draft.spec()).args()));
  }

  /** Returns nothing for a restart whose folder isn't on this machine. */
  Optional<InputList> listOf(Draft draft) {
    return Optional.ofNullable(lists.get(draft));
  }

  /** Lists every job's inputs, and has the job ask for scratch to hold them. Nothing is written. */
  void record() {
    for (Draft draft : drafts) {
      // A restart comes with the other job's, which shows how its inputs were chosen.
      JsonNode inherited = draft.spec().remove("inputList");
      Path folder = draft.folder();
      if (folder == null) {
        continue;
      }
      try {
        Path script = draft.script();
        InputList list =
            script != null
                ? new InputSpec(draft.spec()).listOfScript(script)
                : record(draft, folder, selection(draft, folder, inherited));
        lists.put(draft, draft.isInS3() ? list.withOrigin(folder.toString()) : list);
        ScratchRequest.raise(draft.spec(), list)
            .ifPresent(size -> draft.spec().withObjectProperty("requires").put("scratch", size));
      } catch (JobException e) {
        throw JobFolder.refused(e);
      } catch (IOException e) {
        throw new CommandException(
            Exit.UNAVAILABLE, "The job's inputs could not be read. " + Disk.explain(e), e);
      }
    }
  }

  /** Says how much goes to the hosts. */
  Optional<String> summary() {
    List<List<InputList.Item>> all = distinctLists().map(InputList::copied).toList();
    int files = all.stream().mapToInt(List::size).max().orElse(0);
    long bytes =
        all.stream()
            .mapToLong(list -> list.stream().mapToLong(file -> file.digest().size()).sum())
            .max()
            .orElse(0);
    if (files == 0) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            Locale.ROOT,
            "Each host gets a copy of %s%,d file%s, %,d bytes.",
            drafts.size() > 1 ? "up to " : "",
            files,
            files == 1 ? "" : "s",
            bytes));
  }

  /** Names each job's list in its spec, and saves it. The upload saves those of jobs in S3. */
  void save() {
    var ids = new IdentityHashMap<InputList, Optional<String>>();
    for (Draft draft : drafts) {
      Path folder = draft.folder();
      InputList list = lists.get(draft);
      if (folder != null && list != null && holdsMainInput(draft, folder)) {
        ids.computeIfAbsent(
                list, any -> draft.isInS3() ? Optional.of(list.id()) : save(list, folder))
            .ifPresent(id -> draft.spec().put("inputList", id));
      }
    }
  }

  private Optional<String> save(InputList list, Path folder) {
    try {
      InputSource.ofFolder(folder).save(list);
      return Optional.of(list.id());
    } catch (IOException e) {
      String cause =
          "The list of inputs can't be written in %s. %s.".formatted(folder, Disk.explain(e));
      if (list.user() == UnixIdentity.current().user()) {
        throw new CommandException(
            Exit.REFUSED,
            cause + " The job must save its work there too, so copy it to a folder of your own.",
            e);
      }
      warn.accept(cause + " The job will go by the files' times.");
      return Optional.empty();
    }
  }

  private Stream<InputList> distinctLists() {
    var seen = new IdentityHashMap<InputList, Boolean>();
    return lists.values().stream().filter(list -> seen.put(list, true) == null);
  }

  /** The upload for a restart may hold its deck alone. Its list then says only what to send. */
  private static boolean holdsMainInput(Draft draft, Path folder) {
    return !draft.isInS3() || Files.exists(folder.resolve(draft.spec().path("input").asText()));
  }

  private InputList record(Draft draft, Path folder, InputSelection selection)
      throws IOException, JobException {
    var spec = new InputSpec(draft.spec());
    InputAnalysis analysis = analysisOf(draft);
    List<Object> key = List.of(folder, analysis.complete());
    InputRecorder recorder = recorders.get(key);
    if (recorder == null) {
      InputSource source = InputSource.ofFolder(folder);
      recorder = new InputRecorder(source, spec.user(), skipped(folder, analysis), warn);
      recorders.put(key, recorder);
    }
    InputPath input =
        holdsMainInput(draft, folder)
            ? spec.input()
            : InputPath.parse(draft.spec().at("/restartFrom/deck").asText());
    return recorder.record(input, selection, analysis, spec.words());
  }

  /** A deck that is known not to name the sweep's other decks goes without them. */
  private Set<Path> skipped(Path folder, InputAnalysis analysis) throws IOException {
    var names = new ArrayList<>(OwnOutputs.in(folder));
    if (analysis.complete()) {
      drafts.stream()
          .filter(other -> folder.equals(other.folder()))
          .forEach(other -> names.add(Path.of(other.spec().path("input").asText())));
    }
    return Set.copyOf(names);
  }

  private InputSelection selection(Draft draft, Path folder, @Nullable JsonNode inherited)
      throws IOException {
    var include = new ArrayList<String>();
    var exclude = new ArrayList<String>();
    if (inherited != null) {
      InputList.read(InputSource.ofFolder(folder), inherited.asText())
          .map(InputList::selection)
          .ifPresent(
              earlier -> {
                include.addAll(earlier.include());
                exclude.addAll(earlier.exclude());
              });
    }
    for (Path typed : options.include) {
      Path path = Places.absolute(folder.resolve(typed));
      include.add(Path.of(Places.inputName(folder, path)).normalize().toString());
    }
    options.exclude.forEach(glob -> exclude.add(Values.glob("--exclude", glob)));
    return new InputSelection(formatOf(draft), include, exclude);
  }

  private InputFormat formatOf(Draft draft) {
    return solvers
        .capabilities(draft.spec())
        .map(SolverCapabilities::inputFormat)
        .orElseGet(() -> InputSelection.guess(draft.spec().path("input").asText()).format());
  }
}
