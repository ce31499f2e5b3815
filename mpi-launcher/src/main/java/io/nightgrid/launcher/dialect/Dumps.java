package io.nightgrid.launcher.dialect;

import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How to get dumps from a running solver.
 *
 * <p>One checkpoint is one round: {@link #request}, {@link #poll} until a dump is announced and
 * {@link #isWhole} on every host, {@link #release}, and {@link #discard} once it has been copied.
 * Rounds never overlap. Paths are relative to the working directory.
 */
public interface Dumps {
  /** On the leader: asks for a dump, without waiting for it. */
  void request() throws IOException;

  /** On the leader: returns the requested dump once the solver has announced it. */
  Optional<Dump> poll() throws IOException;

  /** On every host: says whether this host's ranks have written all of their part. */
  boolean isWhole(Dump dump) throws IOException;

  /** On the leader: every host has listed its files, so a solver that waits for that may go on. */
  void release() throws IOException;

  /** On every host: frees the scratch space of a dump that is no longer needed. */
  void discard(Dump dump) throws IOException;

  /** Says whether a file is part of any dump, and so is no result. */
  boolean isDumpFile(String path);

  /** Says whether a file is part of this dump. */
  boolean belongsTo(Dump dump, String path);

  /**
   * Returns the rank that needs a file on a resume, where its name tells. Any other file follows
   * the lowest rank of the host on which it was written.
   */
  OptionalInt rankOf(String path);
}
