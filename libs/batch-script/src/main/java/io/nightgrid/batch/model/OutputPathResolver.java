package io.nightgrid.batch.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import java.nio.file.Files;
import java.nio.file.Path;

/** Settles at submission where a job's output goes, so that none is lost after the run. */
public final class OutputPathResolver {
  private OutputPathResolver() {}

  /**
   * Gives a stream that names a folder a file in it, and checks that the caller can write both
   * files. A missing folder is made when the job starts.
   *
   * @param job a DynaJob, which is changed in place
   * @throws BatchScriptException naming each file that can't be written
   */
  public static void resolve(ObjectNode job) {
    nameFilesInFolders(job);
    var report = new DirectiveReport();
    for (String stream : new String[] {"stdout", "stderr"}) {
      JsonNode path = job.at("/spec/command/" + stream + "/path");
      if (path.isTextual()) {
        report.collect(() -> checkWritable(folderOf(job).resolve(path.asText())));
      }
    }
    report.throwIfRefused();
  }

  /** Does only the first of the two, for a job that runs as someone other than the caller. */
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
