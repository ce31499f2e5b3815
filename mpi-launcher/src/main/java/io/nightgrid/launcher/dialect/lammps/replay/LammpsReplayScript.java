package io.nightgrid.launcher.dialect.lammps.replay;

import io.nightgrid.solverinput.lammps.LammpsCommand;
import io.nightgrid.solverinput.lammps.LammpsResumableStyles;
import io.nightgrid.solverinput.lammps.LammpsSyntax;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The commands that bring a new LAMMPS process to where a checkpoint was taken. */
record LammpsReplayScript(
    Path workDir,
    LammpsSettingsJournal journal,
    LammpsFixOutputAppender outputs,
    LammpsResumeState.Position position) {
  /** The random number generator of LAMMPS takes no greater seed. */
  private static final long MAX_SEED = 900_000_000;

  private static final int LANGEVIN_SEED = 7;

  List<String> lines(boolean usesTime) {
    var before = new ArrayList<>(journal.variables.commands());
    var after = new ArrayList<String>();
    boolean hasBox = false;
    for (LammpsCommand entry : journal.entries()) {
      if (LammpsResumableStyles.MAKE_BOX.contains(entry.name())) {
        hasBox = true;
      } else if (!hasBox && LammpsResumableStyles.BEFORE_BOX.contains(entry.name())) {
        before.add(entry.text());
      } else if (!isInRestartFile(entry, hasBox)) {
        after.add(replayed(entry));
      }
    }
    if (journal.active("fix").stream().anyMatch(fix -> fix.isFix("deform"))) {
      // A sheared box is past its usual limit in the step before it is flipped.
      before.add("box tilt large");
    }
    before.add("read_restart " + LammpsPauseControl.RESTART);
    before.addAll(after);
    journal.active("dump").forEach(dump -> before.add(appendWithDelay(dump)));
    before.addAll(usesTime ? restoreSimulatedTime() : List.of());
    before.add("timestep " + position.timestep());
    return before;
  }

  /** Naming such a style again would lose the coefficients that a data file gave it. */
  private static boolean isInRestartFile(LammpsCommand entry, boolean hasBox) {
    return entry.name().equals("pair_style")
        ? !hasBox && LammpsResumableStyles.STORED_PAIRS.contains(entry.word(1))
        : entry.name().matches("(bond|angle|dihedral|improper)_style")
            && LammpsResumableStyles.STORED_BONDED.contains(entry.word(1));
  }

  private String replayed(LammpsCommand entry) {
    if (entry.name().equals("restart")) {
      return withOlderFileFirst(entry);
    }
    if (entry.isFix("langevin")) {
      return withNewSeed(entry);
    }
    if (!entry.name().equals("fix") || entry.output().isEmpty()) {
      return entry.text();
    }
    if (!journal.active("fix").contains(entry)) {
      return LammpsFixOutputAppender.writingTo("/dev/null", entry);
    }
    return outputs.hasWritten(entry) ? outputs.divert(entry) : entry.text();
  }

  /** No restart file holds the generator's state, and the same seed would repeat the noise. */
  private String withNewSeed(LammpsCommand fix) {
    var words = new ArrayList<>(fix.words());
    long seed = Long.parseLong(words.get(LANGEVIN_SEED)) + position.step();
    // Each rank adds its number to the seed.
    words.set(LANGEVIN_SEED, Long.toString(seed % (MAX_SEED / 2) + 1));
    return LammpsSyntax.line(words);
  }

  /** LAMMPS writes two restart files in turn, and begins with the first. */
  private String withOlderFileFirst(LammpsCommand restart) {
    var words = new ArrayList<>(restart.words());
    if (words.size() == 4 && modified(words.get(2)) > modified(words.get(3))) {
      Collections.swap(words, 2, 3);
    }
    return LammpsSyntax.line(words);
  }

  private long modified(String file) {
    return workDir.resolve(LammpsSyntax.path(file)).toFile().lastModified();
  }

  /** The frame of this step has been written, so the dump writes nothing until {@link #undelay}. */
  private String appendWithDelay(LammpsCommand dump) {
    String append = dump.word(5).contains("*") ? "" : " append yes";
    return "dump_modify %s%s delay %d".formatted(dump.word(1), append, position.step() + 1);
  }

  /** Returns the commands that give each dump the input's own delay back. */
  List<String> undelay() {
    return journal.active("dump").stream()
        .map(dump -> "dump_modify %s delay %s".formatted(dump.word(1), delayOf(dump).orElse("-1")))
        .toList();
  }

  private Optional<String> delayOf(LammpsCommand dump) {
    return journal.entries().stream()
        .filter(entry -> entry.name().equals("dump_modify") && entry.word(1).equals(dump.word(1)))
        .flatMap(entry -> entry.after("delay").stream())
        .reduce((earlier, later) -> later);
  }

  /**
   * No command sets the simulated time, and older restart files lack it. A run adds the steps since
   * its setup, times the timestep. After a minimization a run needs no setup, so one of no steps
   * adds all steps since 0. Where the restart file has the time, this adds nothing.
   */
  private List<String> restoreSimulatedTime() {
    String timestep = "timestep $(%s/%d)".formatted(position.time(), position.step());
    return List.of(timestep, "minimize 0 0 0 0", timestep, "run 0 pre no post no");
  }
}
