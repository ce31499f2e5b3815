package io.nightgrid.launcher.dialect.lsdyna;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.solverinput.lsdyna.LsDynaDeck;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.HostFaultException;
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

/**
 * Pins the libraries that a run may load. User materials count as part of the solver's build. The
 * checksums of those that {@code *MODULE_LOAD} finds outside the deck's copy are an input of the
 * job, so each checkpoint carries them, and a resume needs no deck to find them.
 */
record LsDynaLibraryPinner(LsDynaJobContext job) {
  private static final String PINS = "nightgrid.modules";

  void pin(LsDynaDeck deck) throws IOException {
    var lines = new StringBuilder();
    for (Path module : deck.modules()) {
      for (Path library : candidatesFor(module)) {
        if (Files.isRegularFile(library)) {
          lines.append(ContentDigest.of(library).id()).append(' ').append(library).append('\n');
          break;
        }
      }
    }
    AtomicFiles.write(job.workDir().resolve(PINS), lines.toString());
  }

  private List<Path> candidatesFor(Path module) {
    return module.isAbsolute()
        ? List.of(module)
        : Pattern.compile(":")
            .splitAsStream(job.variable("LD_LIBRARY_PATH").orElse(""))
            .map(folder -> Path.of(folder).resolve(module))
            .filter(Path::isAbsolute)
            .toList();
  }

  /**
   * Refuses to resume with other code than that which wrote the dump.
   *
   * @throws IOException if this host lacks a library, which other hosts may have
   */
  void check() throws IOException, JobSetupException {
    Path pins = job.workDir().resolve(PINS);
    for (String line : Files.exists(pins) ? Files.readAllLines(pins) : List.<String>of()) {
      String[] pin = line.split(" ", 2);
      if (!ContentDigest.of(Path.of(pin[1])).id().equals(pin[0])) {
        throw new JobSetupException(
            ("The library %s of *MODULE_LOAD is not the one with which the job began. Put the old"
                    + " one back and retry, or submit a new job.")
                .formatted(pin[1]));
      }
    }
  }

  /** Finds the build's libraries. One in the job's folder is left out, as checkpoints hold it. */
  List<Path> ofBuild(Path executable) throws IOException, JobSetupException {
    var libraries = new ArrayList<Path>();
    for (String entry : job.settings().libraries()) {
      if (entry.startsWith("/")) {
        libraries.add(existing(Path.of(entry), Missing.SOLVER, job.describeSetting("libraries")));
      } else {
        libraries.addAll(matching(entry, executable));
      }
    }
    Optional<String> module = job.option("module").filter(name -> name.startsWith("/"));
    if (module.isPresent()) {
      libraries.add(existing(Path.of(module.get()), Missing.JOB_FILE, "module= in spec.args"));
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

  private static Path existing(Path library, Missing missing, String namedIn)
      throws HostFaultException {
    if (!Files.isRegularFile(library) || !Files.isReadable(library)) {
      throw new HostFaultException(
          missing,
          "There is no library %s that the job's user may read. Put it on every host, or correct %s."
              .formatted(library, namedIn));
    }
    return library;
  }
}
