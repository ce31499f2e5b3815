package io.nightgrid.e2e.bench.overhead;

import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of a Lennard-Jones melt, which keeps every rank busy.
 *
 * @param toFirstStep seconds from the decision to start it
 * @param solving seconds for all steps, by LAMMPS's own clock
 */
record LammpsMeltTiming(double toFirstStep, double solving) {
  static final int STEPS = 4000;
  static final String FILE = "in.melt";
  static final String INPUT =
      """
      units lj
      lattice fcc 0.85
      region cube block 0 20 0 20 0 20
      create_box 1 cube
      create_atoms 1 box
      mass 1 1.0
      velocity all create 1.5 4242 loop geom
      pair_style lj/cut 2.5
      pair_coeff 1 1 1.0 1.0
      fix motion all nve
      thermo 50
      shell date +%%s%%3N >first-step
      run %d
      """
          .formatted(STEPS);

  private static final Pattern LOOP_TIME = Pattern.compile("Loop time of ([0-9.]+) on");

  /** Reads the outputs of a run that was decided on at {@code start}. */
  static LammpsMeltTiming read(Path outputs, Instant start) {
    Matcher loop = LOOP_TIME.matcher(UncheckedFiles.read(outputs.resolve("log.lammps")));
    if (!loop.find()) {
      throw new IllegalStateException("LAMMPS has reported no time in " + outputs);
    }
    long firstStep = Long.parseLong(UncheckedFiles.read(outputs.resolve("first-step")).strip());
    return new LammpsMeltTiming(
        Duration.between(start, Instant.ofEpochMilli(firstStep)).toMillis() / 1e3,
        Double.parseDouble(loop.group(1)));
  }
}
