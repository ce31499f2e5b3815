package io.nightgrid.storage.s3client;

import java.io.IOException;

/**
 * An object store has answered with an error. The server's own words are left out, because some
 * servers quote the access key in them.
 */
public final class S3ErrorResponseException extends IOException {
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;
  static final int PRECONDITION_FAILED = 412;
  public static final int NOT_IMPLEMENTED = 501;

  private final int status;
  private final String code;

  S3ErrorResponseException(String url, int status, String code) {
    super("%s: the server answered %d %s".formatted(url, status, code).strip());
    this.status = status;
    this.code = code;
  }

  /** Returns the refusal for a condition that this client has itself found to be false. */
  public static S3ErrorResponseException lostRace(String url) {
    return new S3ErrorResponseException(url, PRECONDITION_FAILED, "PreconditionFailed");
  }

  public int status() {
    return status;
  }

  /** Says whether the object is missing from a bucket that is there. */
  boolean isMissingObject() {
    return status == NOT_FOUND && code.equals("NoSuchKey");
  }

  /** Says whether another writer got to the object between its listing and this request. */
  public boolean isLostRace() {
    return status == PRECONDITION_FAILED || status == CONFLICT || isMissingObject();
  }

  /** Says whether the job's settings are at fault, and not the server or this host's clock. */
  public boolean isCausedBySettings() {
    return switch (status) {
      case 301, 400, 401, 403, NOT_FOUND -> !code.startsWith("RequestTime");
      default -> false;
    };
  }
}
