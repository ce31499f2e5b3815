package io.nightgrid.grid.bsub;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.grid.GridException;
import io.nightgrid.grid.Text;
import io.nightgrid.grid.site.Site;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads an LSF job script as {@code bsub < script} would. It needs no cluster. */
public final class Bsub {
  /** The script travels in the job's run order, which must fit in one variable. */
  private static final int MAX_BYTES = 32_768;

  private Bsub() {}

  /** Says whether a file is an LSF script, by its name or by a directive in it. */
  public static boolean isScript(Path file) {
    if (String.valueOf(file.getFileName()).matches("(?i).*\\.(lsf|bsub)")) {
      return true;
    }
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAX_BYTES), UTF_8)
          .replace("\uFEFF", "")
          .lines()
          .anyMatch(line -> Script.MARK.matcher(line).lookingAt());
    } catch (IOException unreadable) {
      return false;
    }
  }

  /**
   * Reads a script, with the units and the Solver of the site's config, if there is one.
   *
   * @param submitDir absolute; the job runs there, unless the script says otherwise
   * @param first directives that stand before the script's own
   * @throws GridException for a script that can't be read or honoured
   */
  public static Submission read(Path script, Path submitDir, List<Directive> first) {
    String text = Text.read(script, MAX_BYTES);
    return read(script.toString(), text, submitDir, first, Site.of(System.getenv()));
  }

  static Submission read(
      String file, String text, Path submitDir, List<Directive> first, Site site) {
    String name = file.replaceFirst(".*/", "").replaceFirst("\\.[^.]*$", "");
    var directives = new ArrayList<Directive>(first);
    directives.addAll(Script.directives(file, text));
    Submission submission = Translation.of(directives, name, submitDir, site);
    if (text.lines().allMatch(line -> line.isBlank() || line.strip().startsWith("#"))) {
      throw new GridException(file + " holds no command. Add what the job is to run.");
    }
    var command = submission.job().withObjectProperty("spec").withObjectProperty("command");
    command.putIfAbsent("workingDirectory", command.textNode(submitDir.toString()));
    command.put("script", text.stripLeading());
    return submission;
  }
}
