package io.nightgrid.launcher.process;

import java.util.Optional;

/** A file that takes a process's output. It swallows errors, so that the process is never stuck. */
public interface OutputSink extends AutoCloseable {
  void write(byte[] bytes, int count);

  /** Says whether the output must stay out of what all viewers of the namespace can read. */
  default boolean isPrivate() {
    return false;
  }

  /** Says why some of the output is missing from a file that must have all of it. */
  default Optional<String> loss() {
    return Optional.empty();
  }

  /** May be called again. */
  @Override
  void close();
}
