package io.nightgrid.solverinput.lsdyna.syntax;

import java.nio.file.Path;

/**
 * A keyword file to read, and what it inherits from the file that includes it.
 *
 * @param file its real path
 * @param depth 0 for the main file
 * @param timeScaled whether an {@code *INCLUDE_TRANSFORM} around it changes the unit of time
 */
public record KeywordFile(Path file, int depth, CardFieldFormat format, boolean timeScaled) {}
