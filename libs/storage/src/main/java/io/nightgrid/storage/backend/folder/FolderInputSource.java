package io.nightgrid.storage.backend.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.inputs.InputFileSource;
import io.nightgrid.storage.inputs.MainInputAnalysis;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobFolderLayout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The inputs of a job whose folder is on a file system. */
public record FolderInputSource(Path folder) implements InputFileSource {
  @Override
  public List<Entry> list(Path inner) throws IOException {
    var entries = new ArrayList<Entry>();
    for (Path path : FileSystemUtil.listSorted(folder.resolve(inner))) {
      find(inner.resolve(path.getFileName())).ifPresent(entries::add);
    }
    return entries;
  }

  /** A pipe, a socket or a device is no input. */
  @Override
  public Optional<Entry> find(Path name) throws IOException {
    Path path = folder.resolve(name);
    try {
      var file = Files.readAttributes(path, PosixFileAttributes.class);
      if (file.isOther()) {
        return Optional.empty();
      }
      Instant changed = Comparables.max(ctime(path), ctime(path, NOFOLLOW_LINKS));
      int mode = UnixFileMode.of(path);
      Kind kind = file.isDirectory() ? kindOfFolder(name) : kindOfFile(path);
      return Optional.of(new Entry(name, kind, file.lastModifiedTime().toInstant(), changed, mode));
    } catch (AccessDeniedException e) {
      return Optional.of(Entry.of(name, Kind.UNREADABLE));
    } catch (FileSystemException e) {
      if (Files.isSymbolicLink(path)) {
        return Optional.of(Entry.of(name, Kind.BROKEN));
      }
      if (e instanceof NoSuchFileException || !Files.isDirectory(FileSystemUtil.parentOf(path))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static Instant ctime(Path path, LinkOption... options) throws IOException {
    return ((FileTime) Files.getAttribute(path, "unix:ctime", options)).toInstant();
  }

  private static Kind kindOfFile(Path path) {
    return Files.isReadable(path) ? Kind.FILE : Kind.UNREADABLE;
  }

  private Kind kindOfFolder(Path name) throws IOException {
    Path path = folder.resolve(name);
    Path above = path;
    while (!name.isAbsolute() && !above.equals(folder)) {
      above = FileSystemUtil.parentOf(above);
      if (Files.isSameFile(above, path)) {
        return Kind.BROKEN;
      }
    }
    return Kind.FOLDER;
  }

  @Override
  public InputStream open(Path name) throws IOException {
    return Files.newInputStream(folder.resolve(name));
  }

  @Override
  public String locate(Path name) {
    return folder.resolve(name).toString();
  }

  @Override
  public boolean isOwnHome(Path inner) throws IOException {
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return !home.isEmpty()
        && Files.isDirectory(Path.of(home))
        && Files.isSameFile(Path.of(home), folder.resolve(inner));
  }

  @Override
  public MainInputAnalysis analyze(InputFormat format, MainInputPath input, List<String> args) {
    return MainInputAnalysis.of(format, folder.resolve(input.path()), args);
  }

  @Override
  public void save(InputFileList list) throws IOException {
    writeForUser(InputFileList.nameOf(list.id()), list.text().getBytes(UTF_8), list.user());
  }

  /** Writes a file beside the lists of inputs, for the given user to read. */
  public void writeForUser(Path name, byte[] content, long user) throws IOException {
    Path file = folder.resolve(name);
    Path stores = folder.resolve(JobFolderLayout.STORES);
    makeFolder(stores);
    makeFolder(FileSystemUtil.parentOf(file));
    // Git then neither commits the stores nor, without -x, cleans them away.
    if (!Files.exists(stores.resolve(".gitignore"))) {
      AtomicFiles.write(stores.resolve(".gitignore"), "*\n");
    }
    AtomicFiles.replace(
        file,
        draft -> {
          AtomicFiles.createPrivate(draft, content);
          if (ownerOf(draft) == 0) {
            Files.setAttribute(draft, "unix:uid", (int) user, NOFOLLOW_LINKS);
          } else if (ownerOf(draft) != user) {
            Files.setAttribute(draft, "unix:mode", 0644, NOFOLLOW_LINKS);
          }
        });
  }

  /** What root makes goes to the owner of the job's folder, who must be able to add a store. */
  private void makeFolder(Path inner) throws IOException {
    if (Files.exists(inner)) {
      return;
    }
    FileSystemUtil.createSharedFolder(inner);
    if (ownerOf(inner) == 0) {
      for (String id : List.of("unix:uid", "unix:gid")) {
        Files.setAttribute(inner, id, Files.getAttribute(folder, id), NOFOLLOW_LINKS);
      }
    }
  }

  private static int ownerOf(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:uid");
  }
}
