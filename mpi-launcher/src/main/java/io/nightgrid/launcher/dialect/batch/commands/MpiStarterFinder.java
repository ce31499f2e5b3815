package io.nightgrid.launcher.dialect.batch.commands;

import io.nightgrid.launcher.process.SharedLibraries;
import io.nightgrid.launcher.task.ByteText;
import io.nightgrid.launcher.task.CommandUsageException;
import io.nightgrid.launcher.task.ProcessContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the starter of the MPI that a program is built for. Under another MPI's starter each rank
 * would run the whole problem alone, and report no error.
 */
record MpiStarterFinder(ProcessContext caller) {
  /** A script or an interpreter may load MPI later, so it gets the starter on the caller's PATH. */
  Optional<Path> starterFor(String program) throws IOException, CommandUsageException {
    Path directory = Path.of(ByteText.decode(caller.directory()));
    List<Path> path = Stream.of(variable("PATH").split(":", -1)).map(directory::resolve).toList();
    String name = ByteText.decode(program);
    Optional<Path> file = find(name.contains("/") ? List.of(directory) : path, List.of(name));
    var variables = Map.of("LD_LIBRARY_PATH", variable("LD_LIBRARY_PATH"));
    Optional<Path> library =
        file.isEmpty()
            ? Optional.empty()
            : SharedLibraries.of(file.get(), directory, variables).found().stream()
                .filter(one -> String.valueOf(one.getFileName()).matches("libmpi(ch)?\\.so.*"))
                .findFirst();
    if (library.isEmpty()) {
      return find(path, List.of("mpiexec"));
    }
    var folders = new ArrayList<Path>();
    for (String bin : List.of("../bin", "../../bin")) {
      folders.add(library.get().toRealPath().resolveSibling(bin).normalize());
    }
    folders.addAll(path);
    // MPICH and those derived from it share version 12 of the library.
    boolean isHydra =
        String.valueOf(library.get().getFileName()).matches("libmpich.*|.*\\.so\\.12");
    List<String> names = isHydra ? List.of("mpiexec.hydra") : List.of("mpiexec.openmpi", "mpiexec");
    return Optional.of(
        find(folders, names)
            .orElseThrow(
                () ->
                    new CommandUsageException(
                        "%s uses %s, whose mpiexec is not beside it or on the PATH. Load that MPI first."
                            .formatted(program, ByteText.of(library.get())))));
  }

  private String variable(String name) {
    return ByteText.decode(caller.variables().getOrDefault(name, ""));
  }

  private static Optional<Path> find(List<Path> folders, List<String> names) {
    return folders.stream()
        .flatMap(folder -> names.stream().map(folder::resolve))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
