package io.nightgrid.batch;

import org.jspecify.annotations.Nullable;

/** A request that can't be carried out. The message names the object, the cause and the remedy. */
public final class BatchScriptException extends RuntimeException {
  public BatchScriptException(String message) {
    this(message, null);
  }

  public BatchScriptException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
