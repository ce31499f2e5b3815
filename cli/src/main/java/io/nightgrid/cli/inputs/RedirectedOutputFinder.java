package io.nightgrid.cli.inputs;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the files that this command's output goes to, such as submit.log or slurm-7.out. They
 * change after the submission, so as inputs they would keep the job from ever starting.
 */
public final class RedirectedOutputFinder {
  private static final Set<Path> FILES = files();

  private RedirectedOutputFinder() {}

  /** Returns the names of those files in a folder. A system without /proc shows none. */
  public static Set<Path> in(Path folder) throws IOException {
    Path real = folder.toRealPath();
    Stream<Path> inside = FILES.stream().filter(file -> file.startsWith(real));
    return inside.map(real::relativize).collect(toSet());
  }

  private static Set<Path> files() {
    var files = new HashSet<Path>();
    for (String stream : List.of("1", "2")) {
      addTarget(Path.of("/proc/self/fd", stream), files);
    }
    ProcessHandle.current().parent().stream()
        .flatMap(ProcessHandle::children)
        .filter(sibling -> sibling.info().command().orElse("").endsWith("/tee"))
        .forEach(tee -> addOpenFiles(tee, files));
    return files;
  }

  private static void addOpenFiles(ProcessHandle process, Set<Path> files) {
    try (Stream<Path> open = Files.list(Path.of("/proc", Long.toString(process.pid()), "fd"))) {
      open.forEach(descriptor -> addTarget(descriptor, files));
    } catch (IOException ended) {
      // A process that has ended writes no more.
    }
  }

  private static void addTarget(Path descriptor, Set<Path> files) {
    try {
      files.add(Files.readSymbolicLink(descriptor));
    } catch (IOException closed) {
      // Nothing is written through it.
    }
  }
}
