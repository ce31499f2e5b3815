package io.nightgrid.cli.submit.draft;

import io.nightgrid.cli.command.CommandException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** Finds a sweep's inputs as a shell would, whether or not one already has. */
public final class SweepGlobExpander {

  private SweepGlobExpander() {}

  /** Returns each file once, in order. A pattern that matches none is an error. */
  public static List<Path> expand(List<String> patterns) {
    var files = new TreeSet<Path>();
    for (String pattern : patterns) {
      matches(pattern).forEach(file -> files.add(SubmitPathResolver.absolute(file)));
    }
    if (files.size() > DraftedJobs.MAX_JOBS) {
      throw CommandException.refused(
          "%d files match, and a sweep has at most %d. Narrow --each."
              .formatted(files.size(), DraftedJobs.MAX_JOBS));
    }
    return List.copyOf(files);
  }

  private static List<Path> matches(String pattern) {
    Path whole = Path.of(pattern);
    List<Path> found = List.of(whole.isAbsolute() ? Path.of("/") : Path.of(""));
    for (Path part : whole) {
      found = found.stream().flatMap(folder -> in(folder, part.toString()).stream()).toList();
    }
    Predicate<Path> wanted = pattern.endsWith("/") ? Files::isDirectory : Files::isRegularFile;
    List<Path> files = found.stream().filter(wanted).toList();
    if (files.isEmpty()) {
      throw CommandException.refused(
          "No file matches %s. Give --each the main input files, as in 'v*/main.k', or the folders of cases, as in 'case*/'."
              .formatted(pattern));
    }
    return files;
  }

  /** A name that exists is taken as it is, even with brackets in it. */
  private static List<Path> in(Path folder, String glob) {
    if (Files.exists(folder.resolve(glob))) {
      return List.of(folder.resolve(glob));
    }
    var found = new ArrayList<Path>();
    if (!Files.isDirectory(folder) || !glob.matches("(?s).*[*?\\[{].*")) {
      return found;
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      for (Path entry : entries) {
        if (glob.startsWith(".") || !entry.getFileName().toString().startsWith(".")) {
          found.add(entry);
        }
      }
      return found;
    } catch (PatternSyntaxException e) {
      throw CommandException.usage("%s is no pattern: %s.".formatted(glob, e.getDescription()), e);
    } catch (IOException e) {
      throw CommandException.refused(
          "%s can't be listed, so the sweep might lack a job. Check its permissions."
              .formatted(folder.toAbsolutePath()),
          e);
    }
  }
}
