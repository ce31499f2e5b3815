package io.nightgrid.launcher.dialect;

import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.job.JobSetupException;
import java.nio.file.Path;

/**
 * Where a job's files lie in one host's scratch. For LS-DYNA and LAMMPS the copy of the job's
 * folder lies as deep as the original, which leaves room for includes above it.
 *
 * @param runFolder the folders above the run directory. For LAMMPS this is the job's path, so the
 *     paths in its checkpoints stay relative to the job's folder. Otherwise it is empty.
 * @param jobFolder the copy of the job's folder, relative to the run directory. For LS-DYNA this is
 *     the job's path. Otherwise it is empty.
 */
public record RunDirectoryLayout(
    Path scratch, MainInputPath input, Path runFolder, Path jobFolder) {
  public static RunDirectoryLayout of(RunOrder order, Path scratch) throws JobSetupException {
    return new RunDirectoryLayout(
        scratch,
        MainInputPath.parse(order.job().input()),
        mirroredFolder(order, InputFormat.LAMMPS),
        mirroredFolder(order, InputFormat.LS_DYNA));
  }

  private static Path mirroredFolder(RunOrder order, InputFormat format) {
    String folder = order.job().storage().path();
    return folder != null && SolverCapabilities.of(order.solver()).inputFormat() == format
        ? Path.of("/").relativize(Path.of("/", folder).normalize())
        : Path.of("");
  }

  /** Returns the run directory, whose files are saved. */
  public Path root() {
    return scratch.resolve("run").resolve(runFolder);
  }

  public Path workDir() {
    return root().resolve(jobFolder).resolve(input.folder());
  }

  /** Returns the main input's name in a form that no program takes for an option. */
  public String inputArgument() {
    return input.name().startsWith("-") ? "./" + input.name() : input.name();
  }
}
