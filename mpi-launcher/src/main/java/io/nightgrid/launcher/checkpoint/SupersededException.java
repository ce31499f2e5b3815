package io.nightgrid.launcher.checkpoint;

/** Another attempt has taken the job over, so this one may commit nothing more. */
public final class SupersededException extends Exception {
  SupersededException(int attempt, int manifest) {
    super(
        "Attempt %d has left, because another attempt has taken the job over (manifest %d)."
            .formatted(attempt, manifest));
  }
}
