package io.nightgrid.cli.submit.options;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a job waits for. */
public final class JobStartOptions {
  @Option(
      names = "--after",
      split = ",",
      paramLabel = "JOB[:END]",
      description =
          "Wait until that job or sweep has ended. END is success (the default), failure or any.")
  public List<String> after = new ArrayList<>();

  @Option(
      names = "--begin",
      paramLabel = "TIME",
      description = "Don't start before this time, such as 18:00, 2027-01-09T18:00 or now+2hours.")
  public @Nullable String begin;
}
