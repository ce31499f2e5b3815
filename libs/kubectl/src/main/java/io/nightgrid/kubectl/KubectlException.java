package io.nightgrid.kubectl;

import org.jspecify.annotations.Nullable;

/** A run of kubectl that gave no usable answer. */
public final class KubectlException extends RuntimeException {
  private final Kind kind;
  private final String errorOutput;

  public KubectlException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
    this.errorOutput = "";
  }

  KubectlException(Kind kind, String verb, String errorOutput) {
    super("kubectl %s failed. %s".formatted(verb, errorOutput.replace('\n', ' ')));
    this.kind = kind;
    this.errorOutput = errorOutput;
  }

  public Kind kind() {
    return kind;
  }

  /** Returns what a kubectl that failed wrote to standard error, without its log lines. */
  public String errorOutput() {
    return errorOutput;
  }

  /** Says whether the API server gave this reason, such as NotFound or AlreadyExists. */
  public boolean hasReason(String reason) {
    return errorOutput.contains("(" + reason + ")");
  }

  /** How the run went wrong. */
  public enum Kind {
    NOT_STARTED,
    TIMED_OUT,
    /** The API server refused the request, so trying again won't help. */
    REFUSED,
    /** Any other failure, such as a server that can't be reached. */
    FAILED,
    NOT_JSON
  }
}
