package io.nightgrid.deck;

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
 * @param casesAt the first {@code *CASE} keyword
 * @param encryptedAt the first encrypted block, which may hide any card
 * @param complete whether every card was seen: no file is missing, unreadable or encrypted
 * @param problems errors first
 */
public record Deck(
    Header header,
    Termination termination,
    List<Include> includes,
    List<String> searchPaths,
    List<Path> modules,
    MppSettings mpp,
    @Nullable RunningRestart runningRestart,
    @Nullable Location casesAt,
    @Nullable Location encryptedAt,
    boolean complete,
    Staging staging,
    List<Problem> problems) {
  public Deck {
    includes = List.copyOf(includes);
    searchPaths = List.copyOf(searchPaths);
    modules = List.copyOf(modules);
    problems = List.copyOf(problems);
  }

  /** Reads a deck that runs without a pfile. See {@link #read(Path, Pfile)}. */
  public static Deck read(Path main) {
    return read(main, null);
  }

  /**
   * Reads a deck and its includes as the solver would in the main file's folder, in one pass and
   * within {@link Limits}. Whatever is wrong with the files comes back in {@link #problems()}, with
   * the pfile's problems; nothing is thrown.
   */
  public static Deck read(Path main, @Nullable Pfile pfile) {
    return new DeckReader(main).read(pfile);
  }

  /** Returns the problems that must keep the job from starting. */
  public List<Problem> errors() {
    return problems.stream().filter(Problem::isError).toList();
  }

  public List<Problem> warnings() {
    return problems.stream().filter(problem -> !problem.isError()).toList();
  }
}
