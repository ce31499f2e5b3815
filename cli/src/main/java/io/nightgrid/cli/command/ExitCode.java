package io.nightgrid.cli.command;

import io.nightgrid.kubectl.KubectlException;

/** The exit codes of every verb. Scripts rely on the numbers. */
public enum ExitCode {
  OK(0, "Done. There may be warnings."),
  REFUSED(1, "The input has an error, or the request was refused."),
  USAGE(2, "The command line is wrong."),
  UNAVAILABLE(3, "Something could not be reached or written. Trying again may help."),
  JOB_FAILED(4, "A job that was waited for has failed."),
  JOB_ENDED_EARLY(5, "A job that was waited for was stopped, cancelled or deleted."),
  BUG(70, "A fault in Nightgrid.");

  private final int code;
  private final String meaning;

  ExitCode(int code, String meaning) {
    this.code = code;
    this.meaning = meaning;
  }

  public static ExitCode of(KubectlException failure) {
    return failure.kind() == KubectlException.Kind.REFUSED ? REFUSED : UNAVAILABLE;
  }

  public int code() {
    return code;
  }

  boolean isJobOutcome() {
    return this == JOB_FAILED || this == JOB_ENDED_EARLY;
  }

  String meaning() {
    return meaning;
  }
}
