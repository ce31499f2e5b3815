package io.nightgrid.solverinput.lsdyna.include;

import java.nio.file.Path;
import java.util.List;

/**
 * How to copy a deck elsewhere so that every relative name in it finds the same content.
 *
 * <p>Make {@link #folders()} and {@link #copies()} below an empty folder, and run the solver in
 * that folder's {@link #workingFolder()}. The copy needs no symbolic links. No target is absolute
 * or holds {@code ..}.
 *
 * @param root the folder that the empty one stands for: the deepest that holds all of the copies
 * @param workingFolder where the main file goes; the empty path if no name leads out of its folder
 * @param copies the main file first, then each other target once
 * @param folders all that must exist, parents first; a name like {@code a/../b.k} needs an empty
 *     one
 * @param readInPlace real paths of the files that the deck reaches by an absolute name. The solver
 *     opens these where they are, so a copy would be of no use.
 */
public record DeckStagingPlan(
    Path root, Path workingFolder, List<Copy> copies, List<Path> folders, List<Path> readInPlace) {

  /**
   * One file to copy.
   *
   * @param source its real path: absolute, normalised and free of links
   */
  public record Copy(Path source, Path target) {}
}
