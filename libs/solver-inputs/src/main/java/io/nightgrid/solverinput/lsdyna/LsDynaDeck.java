package io.nightgrid.solverinput.lsdyna;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.control.DeckTerminationCriteria;
import io.nightgrid.solverinput.lsdyna.control.RunningRestartCard;
import io.nightgrid.solverinput.lsdyna.include.DeckInclude;
import io.nightgrid.solverinput.lsdyna.include.DeckStagingPlan;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaMppSettings;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import io.nightgrid.solverinput.lsdyna.syntax.DeckHeader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Nightgrid needs to know of a deck. With errors, it holds as much as could be read.
 *
 * @param includes in reading order, at any depth, once for each time that a file is named
 * @param searchPaths the folders of {@code *INCLUDE_PATH} and its relative form, as written
 * @param modules where outside the deck's copy {@code *MODULE_LOAD} may find a library, whether or
 *     not one is there. A relative one is looked for along {@code LD_LIBRARY_PATH}.
 * @param mpp from keywords, pfile text in the deck and the pfile together
 * @param encryptedAt the first encrypted block, which may hide any card
 * @param complete whether every card was seen: no file is missing, unreadable or encrypted
 * @param problems errors first
 */
public record LsDynaDeck(
    DeckHeader header,
    DeckTerminationCriteria termination,
    List<DeckInclude> includes,
    List<String> searchPaths,
    List<Path> modules,
    LsDynaMppSettings mpp,
    @Nullable RunningRestartCard runningRestart,
    @Nullable SourceLocation encryptedAt,
    boolean complete,
    DeckStagingPlan staging,
    List<DeckProblem> problems) {

  /** Reads a deck that runs without a pfile. See {@link #read(Path, LsDynaPfile)}. */
  public static LsDynaDeck read(Path main) {
    return read(main, null);
  }

  /**
   * Reads a deck and its includes as the solver would in the main file's folder, in one pass and
   * within {@link DeckReaderLimits}. Whatever is wrong with the files comes back in {@link
   * #problems()}, with the pfile's problems; nothing is thrown.
   */
  public static LsDynaDeck read(Path main, @Nullable LsDynaPfile pfile) {
    return new LsDynaDeckReader(main).read(pfile);
  }

  /** Returns the problems that must keep the job from starting. */
  public List<DeckProblem> errors() {
    return problems.stream().filter(DeckProblem::isError).toList();
  }
}
