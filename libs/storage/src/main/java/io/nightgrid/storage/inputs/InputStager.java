package io.nightgrid.storage.inputs;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.common.NameLists;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.SparseOutputStream;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.inputs.InputFileList.Item;
import io.nightgrid.storage.inputs.InputFileSource.Entry;
import io.nightgrid.storage.inputs.InputFileSource.Kind;
import io.nightgrid.storage.job.InputChangedException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Copies the inputs that were submitted to scratch, and checks each against its checksum. Links are
 * followed, so that the solver can't write through one into the user's files.
 */
public final class InputStager {

  private final JobOrder job;
  private final MainInputPath input;
  private final InputFileSource source;
  private final SubmittedInputListFinder submitted;

  /** {@code store} is the job's own. */
  public InputStager(JobOrder job, MainInputPath input, InputFileSource source, JobStore store) {
    this.job = job;
    this.input = input;
    this.source = source;
    this.submitted = new SubmittedInputListFinder(job, input, source, store);
  }

  /**
   * Fills an empty local folder.
   *
   * @param format of the Solver's inputs, by which a job that has no list gets one
   */
  public void copyTo(Path target, InputFormat format) throws IOException, JobSetupException {
    // Also for a job that copies nothing: its list shows that this host sees the right folder.
    InputFileList list = submitted.list(format);
    if (input.isNone()) {
      return;
    }
    for (String folder : list.folders()) {
      copyFolder(FileNameCodec.pathOf(folder), target);
    }
    var changed = new ArrayList<String>();
    var leftOut = new ArrayList<String>();
    for (Item file : list.files()) {
      if (!(MainInputPath.isInside(file.name()) ? copy(file, target) : isUnchanged(file))) {
        (file.required() ? changed : leftOut).add(file.path());
      }
    }
    if (changed.isEmpty()) {
      changed.addAll(newlyNamed(list));
    }
    if (!changed.isEmpty()) {
      throw changedException(changed);
    }
    if (!leftOut.isEmpty()) {
      PodLog.note(
          "Left out, since they are not as submitted and the input doesn't name them: "
              + NameLists.abridge(leftOut));
    }
  }

  /** Checks the files that are named by an absolute path, which no checkpoint holds. */
  public void checkReadInPlace() throws IOException, JobSetupException {
    var changed = new ArrayList<String>();
    for (Item file : submitted.recorded().map(InputFileList::files).orElse(List.of())) {
      if (file.required() && file.name().isAbsolute() && !isUnchanged(file)) {
        changed.add(file.path());
      }
    }
    if (!changed.isEmpty()) {
      throw changedException(changed);
    }
  }

  static InputChangedException changedException(List<String> names) {
    return new InputChangedException(
        "%s %s changed since the job was submitted."
            .formatted(NameLists.abridge(names), names.size() == 1 ? "has" : "have"));
  }

  /** A new file can take the place of an include that was found further along the search path. */
  private List<String> newlyNamed(InputFileList list) {
    Set<String> listed = list.files().stream().map(Item::path).collect(Collectors.toSet());
    return source.analyze(list.selection().format(), input, job.args()).files().stream()
        .map(input::resolve)
        .filter(MainInputPath::isInside)
        .map(Path::toString)
        .filter(
            path -> !listed.contains(path) && Files.exists(Path.of(source.locate(Path.of(path)))))
        .toList();
  }

  private void copyFolder(Path name, Path target) throws IOException {
    if (MainInputPath.isInside(name)) {
      Path copy = Files.createDirectories(target.resolve(name));
      int mode = source.find(name).map(Entry::mode).orElse(0);
      if (mode != 0 && !copy.equals(target)) {
        Files.setAttribute(copy, "unix:mode", mode | UnixFileMode.OWNER_ALL);
      }
    }
  }

  /** Says whether the file is as it was submitted. No other version is left in scratch. */
  private boolean copy(Item file, Path target) throws IOException, JobSetupException {
    Entry entry = find(file);
    if (entry.kind() != Kind.FILE) {
      return false;
    }
    Path copy = target.resolve(file.name());
    Files.createDirectories(FileSystemUtil.parentOf(copy));
    // Holes can be made only under a name that is valid text.
    Path draft = AtomicFiles.draftOf(target.resolve("input"));
    if (!matches(file, SparseOutputStream.to(draft))) {
      Files.delete(draft);
      return false;
    }
    Files.move(draft, copy);
    int mode = entry.mode() != 0 ? entry.mode() : file.mode();
    if (mode != 0) {
      Files.setAttribute(copy, "unix:mode", mode | UnixFileMode.OWNER_READ);
    }
    Files.setLastModifiedTime(copy, FileTime.from(entry.modified()));
    return true;
  }

  /**
   * Checks a file outside the job's folder. One that isn't there is left for the dialect to report,
   * since this host may know it by another path than the machine of the submission did.
   */
  private boolean isUnchanged(Item file) throws IOException, JobSetupException {
    return find(file).kind() != Kind.FILE || matches(file, OutputStream.nullOutputStream());
  }

  private Entry find(Item file) throws IOException, JobSetupException {
    Entry entry = source.find(file.name()).orElse(Entry.of(file.name(), Kind.BROKEN));
    if (file.required() && entry.kind() == Kind.UNREADABLE) {
      throw new JobSetupException(
          ("User %d may not read the input %s with the group %d and the further groups %s. A job"
                  + " gets only the groups that nightgrid.io/groups of its namespace grants. Have"
                  + " the file's group granted, or correct its permissions.")
              .formatted(
                  job.user(), source.locate(file.name()), job.group(), job.supplementalGroups()));
    }
    return entry;
  }

  private boolean matches(Item file, OutputStream copy) throws IOException {
    try (copy;
        InputStream in = source.open(file.name())) {
      // One byte more shows that a file has grown, without filling scratch with it.
      return ContentDigest.copy(in, file.digest().size() + 1, copy).equals(file.digest());
    }
  }
}
