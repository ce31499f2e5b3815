package io.nightgrid.launcher.dialect.lammps.replay;

import io.nightgrid.solverinput.lammps.LammpsCommand;
import java.util.Optional;

/**
 * One run or minimization command as it is being carried out.
 *
 * @param number its place among those commands in the script, from 1
 * @param first the step at which it began
 * @param last the step at which a run ends, unless it is halted
 * @param rampStart the step at which its ramps begin
 * @param rampStop the step at which its ramps end
 * @param summarizes whether LAMMPS ends it with the full summary
 */
record LammpsRunStage(
    int number,
    boolean minimizes,
    long first,
    long last,
    long rampStart,
    long rampStop,
    boolean summarizes) {

  static LammpsRunStage of(int number, long step, LammpsCommand command) {
    if (command.name().equals("minimize")) {
      return new LammpsRunStage(number, true, step, step, step, step, true);
    }
    long count = number(Optional.of(command.word(1))).orElse(0L);
    long last = command.words().contains("upto") ? count : step + count;
    long start = number(command.after("start")).orElse(step);
    long stop = number(command.after("stop")).orElse(last);
    return new LammpsRunStage(number, false, step, last, start, stop, !isOff(command, "post"));
  }

  /** LAMMPS itself reports a word that is no number. */
  private static Optional<Long> number(Optional<String> word) {
    return word.filter(text -> text.matches("\\+?\\d{1,18}")).map(Long::parseLong);
  }

  static boolean isOff(LammpsCommand command, String keyword) {
    return command.after(keyword).filter(word -> word.matches("no|off|false|0")).isPresent();
  }

  /** Returns the command that computes forces and energies again, and takes no step. */
  String setUp() {
    return minimizes ? "minimize 0 0 0 0" : "run 0 %s post no".formatted(ramps());
  }

  /** Returns the command that takes the remaining steps, after {@link #setUp}. */
  String rest() {
    return "run %d upto %s pre no post %s".formatted(last, ramps(), summarizes ? "yes" : "no");
  }

  private String ramps() {
    return "start %d stop %d".formatted(rampStart, rampStop);
  }
}
