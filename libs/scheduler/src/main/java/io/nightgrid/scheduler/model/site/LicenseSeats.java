package io.nightgrid.scheduler.model.site;

/** A number of seats in a license pool. */
public record LicenseSeats(String pool, int seats) {
  public LicenseSeats times(int ranks) {
    return new LicenseSeats(pool, seats * ranks);
  }
}
