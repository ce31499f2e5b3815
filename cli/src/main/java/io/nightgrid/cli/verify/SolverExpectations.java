package io.nightgrid.cli.verify;

import io.nightgrid.api.v1alpha1.CustomDialect;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.SolverSpecView;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a verification may expect of a Solver.
 *
 * @param declared its {@code spec.custom.checkpoint}, if it has one
 */
record SolverExpectations(InputFormat format, CustomDialect.@Nullable Checkpoint declared) {
  static SolverExpectations of(String name, SolverSpecView solver) {
    SolverCapabilities capabilities = solver.capabilities();
    if (!capabilities.checkpoints()) {
      throw CommandException.refused(
          "Solver %s takes no checkpoints, so there is nothing to verify. Name one that does."
              .formatted(name));
    }
    return new SolverExpectations(capabilities.inputFormat(), solver.customCheckpoint());
  }

  /** Says whether a new job takes a checkpoint soon, however long its interval is. */
  boolean checkpointsEarly() {
    return format == InputFormat.LS_DYNA;
  }

  /** Returns what to check if a stop leaves no dump, or nothing if none is asked for. */
  Optional<String> adviceOnStopping() {
    String fits = "that a dump fits the operator's slot length.";
    return switch (format) {
      case LS_DYNA -> Optional.of("Check spec.lsDyna.stopSwitch, and " + fits);
      case LAMMPS -> Optional.of("Check " + fits);
      case OTHER ->
          requestField().map(field -> "Check spec.custom.checkpoint." + field + ", and " + fits);
    };
  }

  /** Returns what to check if the two runs' results differ. */
  String adviceOnDifferences() {
    String own =
        switch (format) {
          case LS_DYNA -> "spec.lsDyna.lstcReduce, and ";
          case LAMMPS -> "";
          case OTHER -> "spec.custom.checkpoint, that the solver repeats its own results, and ";
        };
    return "Check %sspec.pinMachineType if the hosts were of different types.".formatted(own);
  }

  /**
   * Says whether a file is the one checkpoint that the solver keeps replacing. Checkpoints that are
   * told apart by a step or time, as OpenFOAM's are, are its results too.
   */
  boolean isOnlyACheckpoint(String path) {
    var files = Pattern.compile(declared == null ? "(?!)" : declared.files()).matcher(path);
    return files.matches() && files.groupCount() == 0;
  }

  /** Returns the field that says how a Custom solver is asked for a checkpoint. */
  private Optional<String> requestField() {
    if (declared == null || (declared.signal() == null && declared.requestFile() == null)) {
      return Optional.empty();
    }
    return Optional.of(declared.signal() != null ? "signal" : "requestFile");
  }
}
