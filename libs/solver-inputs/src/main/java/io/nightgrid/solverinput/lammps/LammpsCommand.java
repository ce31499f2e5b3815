package io.nightgrid.solverinput.lammps;

import io.nightgrid.solverinput.SourceLocation;
import java.util.List;
import java.util.Optional;

/**
 * One command of a script.
 *
 * @param text as written, with continued lines joined and without its comment
 * @param words with the variables replaced whose values are known before the run
 */
public record LammpsCommand(SourceLocation location, String text, List<String> words) {
  public LammpsCommand {
    words = List.copyOf(words);
  }

  public static LammpsCommand of(SourceLocation location, String text) {
    return new LammpsCommand(location, text, LammpsSyntax.words(text));
  }

  public String name() {
    return word(0);
  }

  /** Returns the word at an index, or an empty one past the end. */
  public String word(int index) {
    return index < words.size() ? words.get(index) : "";
  }

  public boolean isFix(String... styles) {
    return name().equals("fix") && List.of(styles).contains(word(3));
  }

  /** Returns the word after the last use of a keyword. */
  public Optional<String> after(String keyword) {
    int at = words.lastIndexOf(keyword);
    return at > 0 && at + 1 < words.size() ? Optional.of(words.get(at + 1)) : Optional.empty();
  }

  /** Returns the index of the word that names the file which this writes to step after step. */
  public int outputIndex() {
    if (name().equals("dump") || name().equals("log")) {
      return name().equals("dump") ? 5 : 1;
    }
    int keyword = Math.max(words.lastIndexOf("file"), words.lastIndexOf("append"));
    boolean writes = name().equals("fix") ? keyword > 3 : name().equals("print") && keyword > 1;
    return writes ? keyword + 1 : -1;
  }

  /** Returns the file that this writes to step after step. */
  public Optional<String> output() {
    int at = outputIndex();
    return at > 0 && at < words.size() ? Optional.of(words.get(at)) : Optional.empty();
  }

  LammpsResumeObstacle obstacle(String reason) {
    return new LammpsResumeObstacle(location, reason);
  }

  /** Says whether Nightgrid has added this command to the user's. */
  boolean isGenerated() {
    return text.endsWith(LammpsSyntax.marked(""));
  }
}
