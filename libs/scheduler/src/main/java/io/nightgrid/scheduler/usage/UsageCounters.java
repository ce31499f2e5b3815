package io.nightgrid.scheduler.usage;

/**
 * Core time and attempt counts that can be added up.
 *
 * @param lostCoreSeconds the part of {@code coreSeconds} whose work had to be done again
 * @param attempts the attempts that have ended
 * @param ownerReturns the attempts that a desktop's owner ended
 */
public record UsageCounters(
    long coreSeconds, long lostCoreSeconds, long attempts, long ownerReturns) {
  public static final UsageCounters NONE = new UsageCounters(0, 0, 0, 0);

  public UsageCounters plus(UsageCounters other) {
    return new UsageCounters(
        coreSeconds + other.coreSeconds,
        lostCoreSeconds + other.lostCoreSeconds,
        attempts + other.attempts,
        ownerReturns + other.ownerReturns);
  }
}
