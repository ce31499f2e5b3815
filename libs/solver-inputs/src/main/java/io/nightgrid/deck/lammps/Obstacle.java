package io.nightgrid.deck.lammps;

import io.nightgrid.deck.Location;

/**
 * What keeps a LAMMPS input from being resumed safely.
 *
 * @param reason a clause with no full stop, such as "fix gcmc is not known to resume safely"
 */
public record Obstacle(Location location, String reason) {
  @Override
  public String toString() {
    return location + ": " + reason;
  }
}
