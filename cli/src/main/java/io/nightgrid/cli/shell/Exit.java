package io.nightgrid.cli.shell;

/** The exit codes of every verb. Scripts rely on the numbers. */
public enum Exit {
  OK(0, "Done. There may be warnings."),
  REFUSED(1, "The input has an error, or the request was refused."),
  USAGE(2, "The command line is wrong."),
  UNAVAILABLE(3, "Something could not be reached or written. Trying again may help."),
  BUG(70, "A fault in Nightgrid.");

  private final int code;
  private final String meaning;

  Exit(int code, String meaning) {
    this.code = code;
    this.meaning = meaning;
  }

  public int code() {
    return code;
  }

  String meaning() {
    return meaning;
  }
}
