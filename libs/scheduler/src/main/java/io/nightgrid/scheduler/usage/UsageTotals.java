package io.nightgrid.scheduler.usage;

/**
 * Amounts that add up.
 *
 * @param lostCoreSeconds the part of {@code coreSeconds} whose work had to be done again
 * @param attempts those that have ended
 * @param ownerReturns those of them that a desktop's owner ended
 */
public record UsageTotals(
    long coreSeconds, long lostCoreSeconds, long attempts, long ownerReturns) {
  public static final UsageTotals NONE = new UsageTotals(0, 0, 0, 0);

  public UsageTotals plus(UsageTotals other) {
    return new UsageTotals(
        coreSeconds + other.coreSeconds,
        lostCoreSeconds + other.lostCoreSeconds,
        attempts + other.attempts,
        ownerReturns + other.ownerReturns);
  }
}
