package io.nightgrid.launcher.process;

import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.job.HostFaultException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the programs that a Solver names, as a shell with this {@code PATH} would. */
public record SolverProgramFinder(String solver, String path) {
  /** Returns a program's full path, or fails and names the Solver's field to correct. */
  public Path find(String name, Missing part) throws HostFaultException {
    Stream<Path> candidates =
        name.contains("/")
            ? Stream.of(Path.of(name))
            : Pattern.compile(":").splitAsStream(path).map(folder -> Path.of(folder, name));
    String field = part == Missing.MPI ? "spec.mpi.home" : "spec.executable";
    String where = name.contains("/") ? "" : " on the PATH " + path;
    String message =
        "There is no program %s%s that the job's user may run. Install it on every"
            + " host, or correct %s of Solver %s.";
    return candidates
        .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(
            () -> new HostFaultException(part, message.formatted(name, where, field, solver)));
  }
}
