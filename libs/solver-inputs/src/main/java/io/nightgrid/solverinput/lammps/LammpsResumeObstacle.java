package io.nightgrid.solverinput.lammps;

import io.nightgrid.solverinput.SourceLocation;

/**
 * What keeps a LAMMPS input from being resumed safely.
 *
 * @param reason a clause with no full stop, such as "fix gcmc is not known to resume safely"
 */
public record LammpsResumeObstacle(SourceLocation location, String reason) {
  @Override
  public String toString() {
    return location + ": " + reason;
  }
}
