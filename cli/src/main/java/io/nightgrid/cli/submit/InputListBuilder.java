package io.nightgrid.cli.submit;

import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.inputs.JobInputSpec;
import io.nightgrid.cli.inputs.RedirectedOutputFinder;
import io.nightgrid.cli.inputs.ScratchSizeEstimator;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.submit.draft.SubmitPathResolver;
import io.nightgrid.cli.submit.draft.SubmittedScript;
import io.nightgrid.cli.submit.options.JobInputOptions;
import io.nightgrid.cli.submit.options.OptionValidator;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.inputs.InputFileSource;
import io.nightgrid.storage.inputs.InputListRecorder;
import io.nightgrid.storage.inputs.InputSelectionRules;
import io.nightgrid.storage.inputs.MainInputAnalysis;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the inputs of a submission's jobs, and makes the lists by which their hosts copy them. */
final class InputListBuilder {
  private final JobInputOptions options;
  private final SolverCatalog solvers;
  private final List<JobDraft> drafts;
  private final Consumer<String> warn;
  private final Map<List<Object>, InputListRecorder> recorders = new HashMap<>();
  private final Map<List<Object>, MainInputAnalysis> analyses = new HashMap<>();
  private final IdentityHashMap<SubmittedScript, InputFileList> scriptLists =
      new IdentityHashMap<>();
  private final Map<List<Object>, InputFileList> deferredLists = new HashMap<>();
  private final IdentityHashMap<JobDraft, InputFileList> lists = new IdentityHashMap<>();

  InputListBuilder(
      JobInputOptions options,
      SolverCatalog solvers,
      List<JobDraft> drafts,
      Consumer<String> warn) {
    this.options = options;
    this.solvers = solvers;
    this.drafts = drafts;
    this.warn = warn;
  }

  MainInputAnalysis analysisOf(JobDraft draft) {
    Path folder = draft.folder();
    if (folder == null || draft.spec().input() == null) {
      return MainInputAnalysis.UNKNOWN;
    }
    Path main = folder.resolve(draft.inputName());
    List<String> args = draft.spec().args();
    return Files.notExists(main) && draft.takesInputsAtStart()
        ? MainInputAnalysis.UNKNOWN
        : analyses.computeIfAbsent(
            List.of(main, args), any -> MainInputAnalysis.of(formatOf(draft), main, args));
  }

  /** Returns nothing for a restart whose folder isn't on this machine. */
  Optional<InputFileList> listOf(JobDraft draft) {
    return Optional.ofNullable(lists.get(draft));
  }

  /** Lists every job's inputs, and has the job ask for scratch to hold them. Nothing is written. */
  void record() {
    for (JobDraft draft : drafts) {
      Path folder = draft.folder();
      if (folder == null) {
        continue;
      }
      try {
        InputFileList list = listFor(draft, folder);
        lists.put(draft, draft.isInS3() ? list.withOrigin(folder.toString()) : list);
        ScratchSizeEstimator.raise(draft.spec(), list)
            .ifPresent(
                size -> draft.specTree().withObjectProperty("requires").put("scratch", size));
      } catch (JobSetupException e) {
        throw CommandException.refused(e);
      } catch (IOException e) {
        throw CommandException.unavailable(
            "The job's inputs could not be read. " + FileSystemUtil.describe(e), e);
      }
    }
  }

  private InputFileList listFor(JobDraft draft, Path folder) throws IOException, JobSetupException {
    SubmittedScript script = draft.script();
    if (script != null) {
      InputFileList list = scriptLists.get(script);
      if (list == null) {
        list = new JobInputSpec(draft.spec()).listOfScript(script.file());
        scriptLists.put(script, list);
      }
      return list;
    }
    InputSelectionRules selection = addSelection(draft, folder);
    if (draft.takesInputsAtStart()) {
      long user = draft.spec().runAs().user();
      return deferredLists.computeIfAbsent(
          List.of(folder, user, selection.format()),
          any -> InputFileList.deferred(user, selection.format()));
    }
    return record(draft, folder, selection);
  }

  /** Says how much goes to the hosts. */
  Optional<String> summary() {
    if (!deferredLists.isEmpty()) {
      return Optional.of(
          "The job takes its files as they are when it starts, with what earlier jobs have written.");
    }
    int files = 0;
    long bytes = 0;
    for (InputFileList list : distinctLists()) {
      List<InputFileList.Item> copied = list.copied();
      files = Math.max(files, copied.size());
      bytes = Math.max(bytes, copied.stream().mapToLong(file -> file.digest().size()).sum());
    }
    String amount =
        String.format(Locale.ROOT, "%,d file%s, %,d bytes.", files, files == 1 ? "" : "s", bytes);
    String summary = "Each host gets a copy of " + (drafts.size() > 1 ? "up to " : "") + amount;
    return files == 0 ? Optional.empty() : Optional.of(summary);
  }

  /** Names each job's list in its spec, and saves it. The upload saves those of jobs in S3. */
  void save() {
    var ids = new IdentityHashMap<InputFileList, Optional<String>>();
    for (JobDraft draft : drafts) {
      Path folder = draft.folder();
      InputFileList list = lists.get(draft);
      if (folder != null && list != null && holdsMainInput(draft, folder)) {
        ids.computeIfAbsent(
                list, any -> draft.isInS3() ? Optional.of(list.id()) : save(list, folder))
            .ifPresent(id -> draft.specTree().put("inputList", id));
      }
    }
  }

  private Optional<String> save(InputFileList list, Path folder) {
    try {
      JobStorageFactory.inputsInFolder(folder).save(list);
      return Optional.of(list.id());
    } catch (IOException e) {
      String cause =
          "The list of inputs can't be written in %s. %s."
              .formatted(folder, FileSystemUtil.describe(e));
      if (list.user() == UnixIdentity.current().user()) {
        throw CommandException.refused(
            cause + " The job must save its work there too, so copy it to a folder of your own.",
            e);
      }
      warn.accept(cause + " The job will go by the files' times.");
      return Optional.empty();
    }
  }

  private List<InputFileList> distinctLists() {
    var seen = new IdentityHashMap<InputFileList, Boolean>();
    return lists.values().stream().filter(list -> seen.put(list, true) == null).toList();
  }

  /** The upload for a restart may hold its deck alone. Its list then says only what to send. */
  private static boolean holdsMainInput(JobDraft draft, Path folder) {
    return !draft.isInS3() || Files.exists(folder.resolve(draft.inputName()));
  }

  private InputFileList record(JobDraft draft, Path folder, InputSelectionRules selection)
      throws IOException, JobSetupException {
    var spec = new JobInputSpec(draft.spec());
    MainInputAnalysis analysis = analysisOf(draft);
    List<Object> key = List.of(folder, analysis.complete());
    InputListRecorder recorder = recorders.get(key);
    if (recorder == null) {
      InputFileSource source = JobStorageFactory.inputsInFolder(folder);
      recorder = new InputListRecorder(source, spec.user(), skipped(folder, analysis), warn);
      recorders.put(key, recorder);
    }
    MainInputPath input =
        holdsMainInput(draft, folder)
            ? spec.input()
            : MainInputPath.parse(Objects.toString(spec.restartDeck(), ""));
    return recorder.record(input, selection, analysis, spec.fileReferences());
  }

  /** A deck that is known not to name the sweep's other decks goes without them. */
  private Set<Path> skipped(Path folder, MainInputAnalysis analysis) throws IOException {
    var names = new ArrayList<>(RedirectedOutputFinder.in(folder));
    if (analysis.complete()) {
      drafts.stream()
          .filter(other -> folder.equals(other.folder()))
          .forEach(other -> names.add(Path.of(other.inputName())));
    }
    return Set.copyOf(names);
  }

  /** The spec keeps the options, because the list may be deleted and must then be made anew. */
  private InputSelectionRules addSelection(JobDraft draft, Path folder) {
    for (Path typed : options.include) {
      Path given = folder.resolve(typed);
      Path path =
          draft.takesInputsAtStart() && Files.notExists(given)
              ? given.normalize()
              : SubmitPathResolver.absolute(given);
      String name = Path.of(SubmitPathResolver.inputName(folder, path)).normalize().toString();
      draft.specTree().withArrayProperty("include").add(name);
    }
    for (String glob : options.exclude) {
      draft.specTree().withArrayProperty("exclude").add(OptionValidator.glob("--exclude", glob));
    }
    return new JobInputSpec(draft.spec()).selection(formatOf(draft));
  }

  private InputFormat formatOf(JobDraft draft) {
    Optional<InputFormat> known = solvers.formatOf(draft);
    return known.orElseGet(() -> InputSelectionRules.guess(draft.inputName()).format());
  }
}
