package io.nightgrid.storage.inputs;

import io.nightgrid.common.NameLists;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.SparseOutputStream;
import io.nightgrid.storage.inputs.InputFileList.Item;
import io.nightgrid.storage.inputs.InputFileSource.Entry;
import io.nightgrid.storage.inputs.InputFileSource.Kind;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Makes the lists of inputs for the jobs of one folder. What the jobs of a sweep share is walked
 * and read once.
 */
public final class InputListRecorder {
  /** An argument such as {@code p=fast.pfile}, or a line of shell, may name files. */
  private static final String BETWEEN_NAMES = "[\\s=,;:&|<>()'\"]+";

  private static final int LONGEST_NAME = 255;

  private final InputFileSource source;
  private final long user;
  private final Set<Path> skipped;
  private final Consumer<String> warn;
  private final Map<List<Object>, InputFolderScan> scans = new HashMap<>();
  private final Map<List<Object>, InputFileList> lists = new HashMap<>();
  private final Map<Path, Content> contents = new HashMap<>();

  /** {@code skipped} are files that go only if a job names them. */
  public InputListRecorder(
      InputFileSource source, long user, Set<Path> skipped, Consumer<String> warn) {
    this.source = source;
    this.user = user;
    this.skipped = skipped;
    this.warn = warn;
  }

  /**
   * Lists a job's inputs as they are now.
   *
   * @param words the job's arguments and commands, in which names of files are looked for
   * @throws JobSetupException if a file that the job may need can't be read
   */
  public InputFileList record(
      MainInputPath input,
      InputSelectionRules selection,
      MainInputAnalysis analysis,
      List<String> words)
      throws IOException, JobSetupException {
    checkMain(input);
    List<Object> place = List.of(input.folder(), input.isFolder(), selection);
    InputFolderScan scan = scans.get(place);
    if (scan == null) {
      scan = new InputFolderScan(source, input, selection, skipped);
      scans.put(place, scan);
      scan.notes().forEach(warn);
    }
    Set<Path> named = named(input, selection.include(), analysis.files(), words);
    if (!analysis.complete()) {
      // All files are required then, so jobs that differ only in their main input share a list.
      named.removeIf(scan.files()::containsKey);
    }
    List<Object> key = List.of(place, named, analysis.complete());
    InputFileList list = lists.get(key);
    if (list == null) {
      checkReadable(scan, analysis.complete());
      List<String> folders = scan.folders().stream().map(FileNameCodec::textOf).toList();
      List<Item> files = items(scan, named, analysis.complete());
      list = new InputFileList(InputFileList.VERSION, user, selection, null, folders, files);
      lists.put(key, list);
    }
    return list;
  }

  /** Returns the files of a list that were changed or made after a job was created. */
  public List<Item> changedSince(Instant createdAt, InputFileList list) throws IOException {
    // Kubernetes cuts a creation time down to its second.
    Instant limit = createdAt.plusSeconds(1);
    var changed = new ArrayList<Item>();
    for (Item file : list.files()) {
      if (source.find(file.name()).filter(now -> now.changed().isAfter(limit)).isPresent()) {
        changed.add(file);
      }
    }
    return changed;
  }

  private void checkMain(MainInputPath input) throws IOException, JobSetupException {
    Kind wanted = input.isFolder() ? Kind.FOLDER : Kind.FILE;
    if (source.find(input.path()).filter(main -> main.kind() == wanted).isEmpty()) {
      throw new JobSetupException(
          ("The input %s is not a %s that user %d can read. Correct its permissions, or spec.input,"
                  + " which is relative to the job's folder and ends in a slash for a folder.")
              .formatted(source.locate(input.path()), input.isFolder() ? "folder" : "file", user));
    }
  }

  private Set<Path> named(
      MainInputPath input, List<String> included, List<Path> readByInput, List<String> words) {
    var named = new TreeSet<Path>(Set.of(input.path()));
    included.forEach(name -> named.add(Path.of(name)));
    readByInput.forEach(file -> named.add(input.resolve(file)));
    for (String word : words) {
      var candidates = new ArrayList<>(List.of(word.split(BETWEEN_NAMES, -1)));
      candidates.add(word);
      candidates.stream()
          .filter(text -> !text.contains("\0") && text.length() <= LONGEST_NAME)
          .map(text -> input.resolve(Path.of(text)))
          .filter(name -> MainInputPath.isInside(name) && isFile(name))
          .forEach(named::add);
    }
    return named;
  }

  private boolean isFile(Path name) {
    try {
      return source.find(name).filter(entry -> entry.kind() == Kind.FILE).isPresent();
    } catch (IOException noPossibleName) {
      return false;
    }
  }

  private void checkReadable(InputFolderScan scan, boolean needsOnlyNamed)
      throws JobSetupException {
    if (scan.unreadable().isEmpty()) {
      return;
    }
    String names = NameLists.abridge(scan.unreadable().stream().map(source::locate).toList());
    if (!needsOnlyNamed) {
      throw unreadable(names);
    }
    warn.accept("Left out, since they can't be read and the input doesn't name them: " + names);
  }

  private JobSetupException unreadable(String names) {
    return new JobSetupException(
        ("The job may need %s, which user %d can't read with the job's groups. Correct its"
                + " permissions, move it out of the job's folder, or submit with --exclude.")
            .formatted(names, user));
  }

  private List<Item> items(InputFolderScan scan, Set<Path> named, boolean needsOnlyNamed)
      throws IOException, JobSetupException {
    var entries = new TreeMap<>(scan.files());
    for (Path name : named) {
      Entry entry = source.find(name).orElse(Entry.of(name, Kind.BROKEN));
      if (entry.kind() == Kind.UNREADABLE) {
        throw unreadable(source.locate(name));
      }
      if (entry.kind() == Kind.FILE) {
        entries.put(name, entry);
      }
    }
    var items = new ArrayList<Item>();
    for (Entry entry : entries.values()) {
      Content content = contentOf(entry.name());
      boolean required = !needsOnlyNamed || named.contains(entry.name());
      String path = FileNameCodec.textOf(entry.name());
      items.add(new Item(path, content.digest(), content.diskBytes(), entry.mode(), required));
    }
    return items;
  }

  private Content contentOf(Path name) throws IOException {
    Content content = contents.get(name);
    if (content == null) {
      try (InputStream in = source.open(name);
          var out = SparseOutputStream.counting()) {
        content = new Content(ContentDigest.copy(in, Long.MAX_VALUE, out), out.diskBytes());
      }
      contents.put(name, content);
    }
    return content;
  }

  private record Content(ContentDigest digest, long diskBytes) {}
}
