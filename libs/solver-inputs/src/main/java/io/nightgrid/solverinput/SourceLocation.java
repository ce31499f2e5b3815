package io.nightgrid.solverinput;

import java.nio.file.Path;

/**
 * A place in a deck or pfile.
 *
 * @param line counted from 1; 0 stands for the file as a whole
 */
public record SourceLocation(Path file, long line) {
  @Override
  public String toString() {
    return line == 0 ? file.toString() : file + ":" + line;
  }
}
