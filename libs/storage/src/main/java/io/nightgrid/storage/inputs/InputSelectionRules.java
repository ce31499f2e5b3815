package io.nightgrid.storage.inputs;

import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.util.List;

/**
 * How a job's inputs were chosen. It is kept, so that a renewed list is made in the same way.
 *
 * @param format how the main input is read for the files that it names
 * @param include files and folders that go although they are hidden, results or in a home folder,
 *     relative to the job's folder
 * @param exclude globs for the names or relative paths of files and folders that stay behind
 */
public record InputSelectionRules(InputFormat format, List<String> include, List<String> exclude) {
  public static final InputSelectionRules DEFAULT =
      new InputSelectionRules(InputFormat.OTHER, List.of(), List.of());

  /** Goes by the input's name, for where the Solver isn't known. */
  public static InputSelectionRules guess(String input) {
    boolean isDeck = input.matches("(?is).*\\.(k|key|dyn)");
    return isDeck ? new InputSelectionRules(InputFormat.LS_DYNA, List.of(), List.of()) : DEFAULT;
  }
}
