package io.nightgrid.storage.inputs;

import io.nightgrid.common.NameLists;
import io.nightgrid.storage.inputs.InputFileSource.Entry;
import io.nightgrid.storage.inputs.InputFileSource.Kind;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.results.ResultsLedger;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Walks a job's folder for the files that go to its hosts. It enters no hidden folder, no folder of
 * results and no home folder, unless the user has named it.
 */
final class InputFolderScan {

  /** Every home has a shell's startup file. */
  private static final Set<String> HOME_FILES =
      Set.of(".bashrc", ".bash_profile", ".profile", ".cshrc", ".tcshrc", ".zshrc");

  /** What editors, NFS and Nightgrid itself put beside a file for a while. */
  private static final Pattern TEMPORARY =
      Pattern.compile(
          "(?s).*~|#.*#|\\.#.*|\\..*\\.(sw[a-p]|kate-swp)|\\.nfs\\p{XDigit}+|\\.draft-.*");

  private static final Path TOP = Path.of("");

  private final InputFileSource source;
  private final Path results;
  private final List<PathMatcher> excluded = new ArrayList<>();
  private final Set<Path> skipped;
  private final Set<Path> included = new TreeSet<>();
  private final NavigableSet<Path> folders = new TreeSet<>();
  private final NavigableMap<Path, Entry> files = new TreeMap<>();
  private final NavigableSet<Path> unreadable = new TreeSet<>();
  private final NavigableSet<String> hidden = new TreeSet<>();
  private final NavigableSet<String> broken = new TreeSet<>();
  private final NavigableSet<String> homes = new TreeSet<>();

  /** {@code skipped} are files that are known to be no inputs. */
  InputFolderScan(
      InputFileSource source, MainInputPath input, InputSelectionRules selection, Set<Path> skipped)
      throws IOException, JobSetupException {
    this.source = source;
    this.results = input.folder().resolve(JobFolderLayout.RESULTS);
    this.skipped = skipped;
    for (String glob : selection.exclude()) {
      excluded.add(matcherOf(glob));
    }
    for (String name : selection.include()) {
      included.add(pathInside(name));
    }
    if (input.isFolder()) {
      included.add(input.folder());
    }
    walk(input.folder());
    for (Path name : included) {
      if (source.find(name).filter(entry -> entry.kind() == Kind.FOLDER).isPresent()) {
        walk(name);
      }
    }
    walk(TOP);
  }

  private static PathMatcher matcherOf(String glob) throws JobSetupException {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + glob);
    } catch (PatternSyntaxException e) {
      throw new JobSetupException(
          "\"%s\" is no pattern (%s). Correct spec.exclude.".formatted(glob, e.getDescription()),
          e);
    }
  }

  private static Path pathInside(String name) throws JobSetupException {
    if (name.contains("\0") || !MainInputPath.isInside(Path.of(name))) {
      throw new JobSetupException(
          "\"%s\" is no path inside the job's folder. Correct spec.include.".formatted(name));
    }
    return Path.of(name).normalize();
  }

  NavigableSet<Path> folders() {
    return folders;
  }

  NavigableMap<Path, Entry> files() {
    return files;
  }

  /** Returns the files and folders that would go, but can't be read. */
  NavigableSet<Path> unreadable() {
    return unreadable;
  }

  /** Says what else was left out that a job might miss. */
  List<String> notes() {
    var notes = new ArrayList<String>();
    String inHome =
        "Of the home folder %s, only files that the input or the command line names are copied."
            + " Submit with --include to add others, or give the job a folder of its own.";
    note(notes, homes, inHome);
    note(notes, hidden, "Hidden folders are not copied: %s. Submit with --include to add one.");
    note(notes, broken, "Left out of the inputs, since no file is found by these names: %s.");
    return notes;
  }

  private static void note(List<String> notes, Set<String> names, String words) {
    if (!names.isEmpty()) {
      notes.add(words.formatted(NameLists.abridge(List.copyOf(names))));
    }
  }

  private void walk(Path folder) throws IOException, JobSetupException {
    if (folders.contains(folder)) {
      return;
    }
    List<Entry> entries;
    try {
      entries = source.list(folder);
    } catch (AccessDeniedException e) {
      unreadable.add(folder);
      return;
    }
    if (included.contains(folder) || holdsInputs(folder, entries)) {
      folders.add(folder);
      for (Entry entry : entries) {
        if (!isExcluded(entry.name())) {
          add(entry);
        }
      }
    }
  }

  private boolean holdsInputs(Path folder, List<Entry> entries) throws IOException {
    List<String> names = entries.stream().map(entry -> leafOf(entry.name())).toList();
    if (source.isOwnHome(folder) || names.stream().anyMatch(HOME_FILES::contains)) {
      homes.add(source.locate(folder));
      return false;
    }
    // A job may be submitted from another's results, but takes none from further down.
    return results.startsWith(folder) || folder.equals(TOP) || !names.contains(ResultsLedger.FILE);
  }

  private boolean isExcluded(Path name) {
    return name.equals(results)
        || name.endsWith(JobFolderLayout.STORES)
        || name.endsWith(ResultsLedger.FILE)
        || skipped.contains(name)
        || TEMPORARY.matcher(leafOf(name)).matches()
        || excluded.stream()
            .anyMatch(glob -> glob.matches(name) || glob.matches(name.getFileName()));
  }

  private void add(Entry entry) throws IOException, JobSetupException {
    Path name = entry.name();
    if (entry.kind() == Kind.BROKEN) {
      broken.add(name.toString());
    } else if (entry.kind() == Kind.FOLDER && leafOf(name).startsWith(".")) {
      if (!folders.contains(name) && !included.contains(name) && !name.endsWith(".git")) {
        hidden.add(name.toString());
      }
    } else if (entry.kind() == Kind.UNREADABLE) {
      unreadable.add(name);
    } else if (entry.kind() == Kind.FOLDER) {
      walk(name);
    } else {
      files.put(name, entry);
    }
    if (files.size() + folders.size() - 1 > JobFolderLayout.MAX_ENTRIES) {
      throw new JobSetupException(
          ("%s holds more than %d files and folders. Give the job a folder of its own, pack some"
                  + " into an archive, or submit with --exclude.")
              .formatted(source.locate(TOP), JobFolderLayout.MAX_ENTRIES));
    }
  }

  private static String leafOf(Path name) {
    return String.valueOf(name.getFileName());
  }
}
