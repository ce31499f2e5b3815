package io.nightgrid.core.model;

/** A number of seats in a licence pool. */
public record Licenses(String pool, int seats) {
  public Licenses times(int ranks) {
    return new Licenses(pool, seats * ranks);
  }
}
