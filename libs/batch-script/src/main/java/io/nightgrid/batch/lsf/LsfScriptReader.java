package io.nightgrid.batch.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.TranslatedJob;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.site.GridSiteConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads an LSF job script as {@code bsub < script} would. It needs no cluster. */
public final class LsfScriptReader {
  /** The script travels in the job's run order, which must fit in one variable. */
  private static final int MAX_BYTES = 32_768;

  private LsfScriptReader() {}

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
          .anyMatch(line -> BsubDirectiveParser.PREFIX.matcher(line).lookingAt());
    } catch (IOException unreadable) {
      return false;
    }
  }

  /**
   * Reads a script, with the units and the Solver of the site's config, if there is one.
   *
   * @param submitDir absolute; the job runs there, unless the script says otherwise
   * @param first directives that stand before the script's own
   * @throws BatchScriptException for a script that can't be read or honored
   */
  public static TranslatedJob read(Path script, Path submitDir, List<BatchDirective> first) {
    String text = UntrustedText.readFile(script, MAX_BYTES);
    return read(
        script.toString(), text, submitDir, first, GridSiteConfig.fromEnvironment(System.getenv()));
  }

  static TranslatedJob read(
      String file, String text, Path submitDir, List<BatchDirective> first, GridSiteConfig site) {
    String name = file.replaceFirst(".*/", "").replaceFirst("\\.[^.]*$", "");
    var directives = new ArrayList<BatchDirective>(first);
    directives.addAll(BsubDirectiveParser.parse(file, text));
    TranslatedJob submission = LsfJobTranslator.of(directives, name, submitDir, site);
    if (text.lines().allMatch(line -> line.isBlank() || line.strip().startsWith("#"))) {
      throw new BatchScriptException(file + " holds no command. Add what the job is to run.");
    }
    var command = submission.job().withObjectProperty("spec").withObjectProperty("command");
    command.putIfAbsent("workingDirectory", command.textNode(submitDir.toString()));
    command.put("script", text.stripLeading());
    return submission;
  }
}
