package io.nightgrid.launcher.dialect;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A command that runs beside the solver, such as a Solver's {@code before} or a job's {@code
 * postRun}.
 *
 * @param name the field that gives the command
 * @param variables set over the ranks' own
 */
public record CommandStep(
    String name, List<String> command, Path workDir, Map<String, String> variables) {}
