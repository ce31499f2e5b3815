package io.nightgrid.launcher.dialect.lsdyna;

import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Finds the user-material libraries that a run may load, to pin them with its build. */
record LsDynaLibraryFinder(LsDynaJobContext job) {

  /** A library in the job's folder is left out, as the checkpoint holds a copy of it. */
  List<Path> find(Path executable) throws IOException, JobSetupException {
    var libraries = new ArrayList<Path>();
    for (String entry : job.settings().libraries()) {
      if (entry.startsWith("/")) {
        libraries.add(existing(Path.of(entry), job.describeSetting("libraries")));
      } else {
        libraries.addAll(matching(entry, executable));
      }
    }
    Optional<String> module = job.option("module").filter(name -> name.startsWith("/"));
    if (module.isPresent()) {
      libraries.add(existing(Path.of(module.get()), "module= in spec.args"));
    }
    return libraries;
  }

  private List<Path> matching(String glob, Path executable) throws IOException, JobSetupException {
    String folders =
        job.variable("LD_LIBRARY_PATH").orElse("") + ":" + FileSystemUtil.parentOf(executable);
    // As with the loader, the first folder that has a name wins.
    var byName = new TreeMap<Path, Path>();
    for (Path folder : Pattern.compile(":").splitAsStream(folders).map(Path::of).toList()) {
      if (folder.isAbsolute() && Files.isDirectory(folder) && Files.isReadable(folder)) {
        try (var files = Files.newDirectoryStream(folder, glob)) {
          files.forEach(file -> byName.putIfAbsent(file.getFileName(), file));
        } catch (PatternSyntaxException e) {
          throw new JobSetupException(
              "\"%s\" is no pattern of file names: %s. Correct %s."
                  .formatted(glob, e.getDescription(), job.describeSetting("libraries")),
              e);
        }
      }
    }
    return byName.values().stream().filter(Files::isRegularFile).toList();
  }

  private static Path existing(Path library, String namedIn) throws JobSetupException {
    if (!Files.isRegularFile(library) || !Files.isReadable(library)) {
      throw new JobSetupException(
          "There is no library %s that the job's user may read. Put it on every host, or correct %s."
              .formatted(library, namedIn));
    }
    return library;
  }
}
