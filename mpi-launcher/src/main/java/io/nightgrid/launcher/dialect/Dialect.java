package io.nightgrid.launcher.dialect;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.store.InputPath;
import io.nightgrid.order.RunOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * All that is particular to one solver. Every host has an instance of its own, which sees only that
 * host's working directory. Methods may be called from different threads.
 */
public interface Dialect {
  /** A folder in the working directory for a dialect's own files. It is never saved. */
  String CONTROL_FOLDER = ".nightgrid";

  /** Returns the dialect that the order names, for a solver that will run in {@code workDir}. */
  static Dialect of(RunOrder order, Path workDir) throws JobException {
    InputPath input = InputPath.parse(order.job().input());
    return switch (order.solver().dialect()) {
      case "Lammps" -> new Lammps(input, order.job().args(), workDir);
      case "Command" -> new Command(input, order.job().args());
      default ->
          throw new JobException(
              "Solver %s has the dialect %s, which this launcher lacks. Use Lammps or Command."
                  .formatted(order.solver().name(), order.solver().dialect()));
    };
  }

  /**
   * On every host, once its files are in place: readies the working directory.
   *
   * @param from the dump to resume from; null to start at the beginning
   * @return the executable's arguments
   */
  List<String> prepare(@Nullable Dump from) throws IOException, JobException;

  /** Returns the way to get dumps, or nothing for a solver that can only start again. */
  Optional<Dumps> dumps();

  /** On the leader: takes note of one line of this attempt's output. Must not block. */
  void observe(String line);

  /** On the leader: how far the job has come, from 0 to 100, where that is known. */
  OptionalDouble percentDone();

  /** On the leader: says what it means that the solver ended by itself, with no host lost. */
  Verdict judge(Exit exit);
}
