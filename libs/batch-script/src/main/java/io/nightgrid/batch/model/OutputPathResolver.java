package io.nightgrid.batch.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Decides at submission where a job's output goes, so that none is lost after the run. */
public final class OutputPathResolver {
  /** On a desktop a job has its own of each, which is removed when it ends. */
  private static final List<Path> PRIVATE_FOLDERS =
      List.of(Path.of("/tmp"), Path.of("/var/tmp"), Path.of("/dev/shm"));

  private OutputPathResolver() {}

  /**
   * Gives a stream that names a folder a file in it, and checks that the output outlasts the job
   * and that the caller can write both files. A missing folder is made when the job starts.
   *
   * @param job a DynaJob, which is changed in place
   * @throws BatchScriptException naming each file that would be lost or can't be written
   */
  public static void resolve(ObjectNode job) {
    DirectiveReport report = nameAndCheckFiles(job);
    streamFiles(job).forEach(file -> report.collect(() -> checkWritable(file)));
    report.throwIfRefused();
  }

  /** Leaves out the check of the caller's rights, for a job that runs as someone else. */
  public static void resolveForOtherUser(ObjectNode job) {
    nameAndCheckFiles(job).throwIfRefused();
  }

  /** Returns the files of the job's streams, with {@link PathPattern#JOB_ID} still in them. */
  public static List<Path> streamFiles(ObjectNode job) {
    return Stream.of("stdout", "stderr")
        .map(stream -> job.at("/spec/command/" + stream + "/path"))
        .filter(JsonNode::isTextual)
        .map(path -> folderOf(job).resolve(path.asText()))
        .distinct()
        .toList();
  }

  private static DirectiveReport nameAndCheckFiles(ObjectNode job) {
    nameFilesInFolders(job);
    var report = new DirectiveReport();
    Path folder = folderOf(job).normalize();
    JsonNode command = job.at("/spec/command");
    Stream.of(
            command.findValuesAsText("workingDirectory").stream().map(folder::resolve),
            streamFiles(job).stream(),
            command.path("stageOut").findValuesAsText("to").stream().map(folder::resolve))
        .flatMap(paths -> paths)
        .forEach(path -> report.collect(() -> checkOutlastsJob(path.normalize(), folder)));
    return report;
  }

  /**
   * Refuses a path in a private folder, unless it shares a subfolder with the job: a host that sees
   * the job's folder /tmp/a/job also sees /tmp/a/out.
   */
  private static void checkOutlastsJob(Path path, Path jobFolder) {
    for (Path root : PRIVATE_FOLDERS) {
      if (path.startsWith(root) && !path.startsWith(jobFolder)) {
        Path top = root.resolve(root.relativize(path).getName(0));
        if (path.equals(root) || !jobFolder.startsWith(top)) {
          throw new BatchScriptException(
              "What the job writes to %s would be lost, since it has its own %s, which is removed when it ends. Name a place in a shared folder."
                  .formatted(path, root));
        }
      }
    }
  }

  /** Gives a stream that names a folder a file in it, and checks nothing. */
  public static void nameFilesInFolders(ObjectNode job) {
    JsonNode out = job.at("/spec/command/stdout");
    JsonNode err = job.at("/spec/command/stderr");
    boolean shared = out.path("path").equals(err.path("path"));
    nameFile(folderOf(job), out, ".out");
    nameFile(folderOf(job), err, shared ? ".out" : ".err");
  }

  private static void nameFile(Path folder, JsonNode stream, String extension) {
    String path = stream.path("path").asText();
    if (stream instanceof ObjectNode given
        && (path.endsWith("/") || Files.isDirectory(folder.resolve(path)))) {
      given.put("path", Path.of(path, PathPattern.JOB_ID + extension).toString());
    }
  }

  private static void checkWritable(Path file) {
    Path existing = file;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    boolean isFolder = Files.isDirectory(existing);
    if (!existing.equals(file) && !isFolder) {
      throw unwritable(file, existing + " is no folder");
    }
    if (!Files.isWritable(existing) || (isFolder && !Files.isExecutable(existing))) {
      throw unwritable(file, "you may not write to " + existing);
    }
  }

  private static BatchScriptException unwritable(Path file, String cause) {
    return new BatchScriptException(
        "The job's output can't go to %s: %s. Name another file.".formatted(file, cause));
  }

  private static Path folderOf(ObjectNode job) {
    return Path.of(job.at("/spec/storage/path").asText());
  }
}
