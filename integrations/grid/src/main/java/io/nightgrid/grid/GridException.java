package io.nightgrid.grid;

import org.jspecify.annotations.Nullable;

/** A request that can't be carried out. The message names the object, the cause and the remedy. */
public final class GridException extends RuntimeException {
  public GridException(String message) {
    this(message, null);
  }

  public GridException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
