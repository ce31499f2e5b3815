package io.nightgrid.launcher.dialect.lammps.replay;

import io.nightgrid.solverinput.lammps.LammpsCommand;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Predicate;

/**
 * The steps at which no average is half taken. No restart file holds the sums of an averaging fix,
 * nor its last result.
 *
 * @param period every window ends at a multiple of this
 * @param isRead whether the script reads an average, which a resume must then compute anew
 */
record LammpsAveragingPeriod(long period, boolean isRead) {
  private static final BigInteger NEVER = BigInteger.valueOf(Integer.MAX_VALUE);

  static LammpsAveragingPeriod of(List<LammpsCommand> fixes, Predicate<String> mayRead) {
    BigInteger period = BigInteger.ONE;
    boolean anyIsRead = false;
    for (LammpsCommand fix : fixes) {
      if (fix.word(3).startsWith("ave/")) {
        boolean isRead = mayRead.test(fix.word(1));
        anyIsRead |= isRead;
        if (isRead || !fix.word(5).equals("1")) {
          var frequency = new BigInteger(fix.word(6));
          period = period.multiply(frequency).divide(period.gcd(frequency));
        }
      }
    }
    return new LammpsAveragingPeriod(period.min(NEVER).longValue(), anyIsRead);
  }

  /** Returns the steps between two checks of the halting fix, which are at least ten. */
  long haltEvery() {
    return period * ((10 + period - 1) / period);
  }

  boolean allowsPause(long step, long stepsLeftInRun) {
    return step % period == 0 && (!isRead || stepsLeftInRun >= period);
  }
}
