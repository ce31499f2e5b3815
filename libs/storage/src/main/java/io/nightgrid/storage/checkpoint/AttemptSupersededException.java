package io.nightgrid.storage.checkpoint;

/** Another attempt has taken the job over, so this one may commit nothing more. */
public final class AttemptSupersededException extends Exception {
  AttemptSupersededException(int attempt, int manifest) {
    super(
        "Attempt %d has left, because another attempt has taken the job over (manifest %d)."
            .formatted(attempt, manifest));
  }
}
