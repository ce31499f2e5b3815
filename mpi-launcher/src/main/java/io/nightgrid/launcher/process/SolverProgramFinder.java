package io.nightgrid.launcher.process;

import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.job.HostFaultException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the programs that a Solver names, as a shell with this {@code PATH} would. */
public record SolverProgramFinder(String solver, String path) {
  /** Returns a program's full path, or fails and names the Solver's field to correct. */
  public Path find(String name, Missing part) throws HostFaultException {
    Stream<Path> named =
        name.contains("/")
            ? Stream.of(Path.of(name))
            : Pattern.compile(":").splitAsStream(path).map(folder -> Path.of(folder, name));
    List<Path> candidates = named.filter(Path::isAbsolute).toList();
    for (Path file : candidates) {
      if (Files.isRegularFile(file) && Files.isExecutable(file)) {
        return file;
      }
    }
    String field = part == Missing.MPI ? "spec.mpi.home" : "spec.executable";
    String where = name.contains("/") ? "" : " on the PATH " + path;
    String message =
        "There is no program %s%s that the job's user may run. ".formatted(name, where);
    String remedy = ", or correct %s of Solver %s.".formatted(field, solver);
    for (Path file : candidates) {
      if (isDenied(file)) {
        // Other users may be able to run it, so their jobs must not avoid this host.
        throw new HostFaultException(
            Missing.JOB_FILE, message + "Give that user access to " + file + remedy);
      }
    }
    throw new HostFaultException(part, message + "Install it on every host" + remedy);
  }

  /** Says whether a program that can't be run is there, or in a folder that is closed. */
  private static boolean isDenied(Path file) {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class).isRegularFile();
    } catch (IOException e) {
      return e instanceof AccessDeniedException;
    }
  }
}
