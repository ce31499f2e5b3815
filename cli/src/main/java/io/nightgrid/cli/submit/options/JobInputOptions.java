package io.nightgrid.cli.submit.options;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which jobs there are to be, and what they start from. */
public final class JobInputOptions {
  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "The job's or sweep's name. The default is the folder's, with a number if it is taken.")
  public @Nullable String name;

  @Option(
      names = "--folder",
      paramLabel = "DIR",
      description = "The job's folder, if it is above that of INPUT.")
  public @Nullable Path folder;

  @Option(
      names = "--include",
      paramLabel = "PATH",
      description =
          "Also copy this file or folder of the job's folder, such as a hidden folder, or one in"
              + " your home.")
  public List<Path> include = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "PATTERN",
      description = "Don't copy the files and folders that match, such as 'd3plot*'.")
  public List<String> exclude = new ArrayList<>();

  @Option(
      names = "--each",
      arity = "1..*",
      paramLabel = "PATTERN",
      description = "Submit a sweep: one job for each file that matches, in place of INPUT.")
  public List<String> each = new ArrayList<>();

  @Option(
      names = "--vary",
      paramLabel = "NAME=VALUES",
      description =
          "Submit a sweep: one job for each value, as in T=300,350. A job has its value in the"
              + " variable NAME, and in place of {NAME} after --. Repeat it for all combinations.")
  public List<String> vary = new ArrayList<>();

  @Option(
      names = "--array",
      paramLabel = "INDICES",
      description =
          "Submit a sweep: one job for each index, as in 1-50, 0-20:5 or, for ten at a time,"
              + " 1-50%%10. A script gets its batch system's index, and a solver ARRAY_INDEX.")
  public @Nullable String array;

  @Option(
      names = "--max-running",
      paramLabel = "N",
      description = "How many of the sweep's jobs may run at once.")
  public @Nullable Integer maxRunning;

  @Option(
      names = "--restart-from",
      paramLabel = "JOB",
      description = "Start from that job's last dump, with its folder, input and settings.")
  public @Nullable String restartFrom;

  @Option(
      names = "--restart-deck",
      paramLabel = "FILE",
      description = "A restart deck in that folder, such as one with a later end time.")
  public @Nullable Path restartDeck;

  @Option(
      names = "--no-check",
      description = "Submit despite errors in the deck. The job still checks it.")
  public boolean noCheck;
}
