package io.nightgrid.batch.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import java.nio.file.Path;

/** Writes a job's working directory, streams and copies. Every name is a {@link PathPattern}. */
public final class JobFiles {
  private static final int MAX_PATH = 1024;
  private static final int MAX_TRANSFERS = 256;

  private final ObjectNode command;
  private final String submitFolder;
  private final DirectiveReport report;

  /** Where the streams' relative names start. It is empty for the job's folder. */
  private String streamFolder = "";

  JobFiles(ObjectNode command, Path submitFolder, DirectiveReport report) {
    this.command = command;
    this.submitFolder = PathPattern.literal(submitFolder.toString());
    this.report = report;
  }

  public void runInSubmitFolder() {
    command.put("workingDirectory", submitFolder);
  }

  /** Call this before naming the streams, which are relative to it. */
  public void workingDirectory(BatchDirective directive, String name) {
    streamFolder = path(directive, submitFolder, name);
    command.put("workingDirectory", streamFolder);
  }

  public void stdin(BatchDirective directive, String name) {
    command.put("stdin", path(directive, streamFolder, name));
  }

  /** Names the file of {@code stdout} or {@code stderr}. */
  public void output(String stream, BatchDirective directive, String name, boolean append) {
    String path = path(directive, streamFolder, name);
    command.putObject(stream).put("path", path).put("append", append);
  }

  public void stageIn(BatchDirective directive, String from, String to) {
    transfer("stageIn", directive, from, to);
  }

  public void stageOut(BatchDirective directive, String from, String to, boolean append) {
    transfer("stageOut", directive, from, to).put("append", append);
  }

  private ObjectNode transfer(String list, BatchDirective directive, String from, String to) {
    if (command.path(list).size() == MAX_TRANSFERS) {
      throw directive.refusal(
          "A job copies %d files each way at most. Copy a folder.".formatted(MAX_TRANSFERS));
    }
    ObjectNode transfer = command.withArrayProperty(list).addObject();
    return transfer.put("from", path(directive, "", from)).put("to", path(directive, "", to));
  }

  private String path(BatchDirective directive, String base, String name) {
    String path = name.startsWith("/") || base.isEmpty() ? name : base + "/" + name;
    if (name.isEmpty()
        || path.length() > MAX_PATH
        || path.chars().anyMatch(Character::isISOControl)) {
      throw directive.refusal("Give a path of 1 to %d printable characters.".formatted(MAX_PATH));
    }
    if (name.contains("\uFFFD")) {
      throw directive.refusal("This name is not in UTF-8. Save the script as that.");
    }
    if (name.startsWith("~") || name.contains("$")) {
      report.note(directive, "No shell reads this, so ~ and $ are part of the name.");
    }
    return path;
  }
}
