package io.nightgrid.launcher.dialect.lammps.replay;

import java.util.List;

/**
 * What a checkpoint holds beside the restart file.
 *
 * @param script the checksum of the commands that were being run
 * @param stage the run or the minimization in which, or right after which, LAMMPS paused
 * @param stepsBefore the steps of the runs before that one
 * @param log the log that was open
 * @param settings the commands that give the variables and the settings of that moment
 */
record LammpsResumeState(
    int version,
    String script,
    LammpsRunStage stage,
    Position position,
    long stepsBefore,
    String log,
    List<String> settings) {
  static final int VERSION = 1;

  /**
   * Where LAMMPS stands.
   *
   * @param timestep as LAMMPS has printed it, and so exact
   * @param time the simulated time, likewise
   * @param midRun whether the run has steps left to take
   */
  record Position(long step, String timestep, String time, boolean midRun) {}
}
