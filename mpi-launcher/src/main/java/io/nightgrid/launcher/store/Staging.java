package io.nightgrid.launcher.store;

import static java.nio.file.FileVisitResult.CONTINUE;
import static java.nio.file.FileVisitResult.SKIP_SUBTREE;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.Log;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;

/**
 * Copies a job's folder to scratch, without checkpoints and results. Links are followed, so that
 * the solver can't write through one into the user's files.
 */
final class Staging extends SimpleFileVisitor<Path> {
  private final Path source;
  private final Path input;
  private final Path target;

  private Staging(Path source, Path input, Path target) {
    this.source = source;
    this.input = input;
    this.target = target;
  }

  static void copy(Path source, Path mainInput, Path target) throws IOException {
    Files.walkFileTree(
        source,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new Staging(source, source.resolve(mainInput), target));
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
      throws IOException {
    if (!input.startsWith(folder) && !holdsInputs(folder)) {
      return SKIP_SUBTREE;
    }
    Files.createDirectories(copyOf(folder));
    return CONTINUE;
  }

  private boolean holdsInputs(Path folder) throws IOException {
    return !folder.endsWith(SharedFolder.STORES)
        && !folder.equals(input.resolveSibling(SharedFolder.RESULTS))
        // The results of a job whose input is in another subfolder.
        && !Files.exists(folder.resolve(ResultsLedger.FILE))
        // A job in /tmp, say, may have the scratch folder inside its own.
        && !Files.isSameFile(folder, target);
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    if (!attributes.isRegularFile()) {
      return CONTINUE;
    }
    // Such a name doesn't survive the trip through a manifest.
    if (source.relativize(file).toString().contains("\uFFFD")) {
      Log.say("Left out of the inputs, because its name is not valid text: " + file);
      return CONTINUE;
    }
    try {
      Files.setLastModifiedTime(Files.copy(file, copyOf(file)), attributes.lastModifiedTime());
    } catch (AccessDeniedException | NoSuchFileException e) {
      return visitFileFailed(file, e);
    }
    return CONTINUE;
  }

  /** A stray file must not stop the job. If the solver needs it, the solver says so. */
  @Override
  public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
    boolean stray =
        e instanceof AccessDeniedException
            || e instanceof NoSuchFileException
            || e instanceof FileSystemLoopException;
    if (!stray || input.startsWith(file)) {
      throw e;
    }
    Log.say("Left out of the inputs: " + Disk.explain(e));
    return CONTINUE;
  }

  private Path copyOf(Path path) {
    return target.resolve(source.relativize(path));
  }
}
