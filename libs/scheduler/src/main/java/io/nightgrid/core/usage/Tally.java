package io.nightgrid.core.usage;

/**
 * Amounts that add up.
 *
 * @param lostCoreSeconds the part of {@code coreSeconds} whose work had to be done again
 * @param attempts those that have ended
 * @param ownerReturns those of them that a desktop's owner ended
 */
public record Tally(long coreSeconds, long lostCoreSeconds, long attempts, long ownerReturns) {
  public static final Tally NONE = new Tally(0, 0, 0, 0);

  public Tally plus(Tally other) {
    return new Tally(
        coreSeconds + other.coreSeconds,
        lostCoreSeconds + other.lostCoreSeconds,
        attempts + other.attempts,
        ownerReturns + other.ownerReturns);
  }
}
