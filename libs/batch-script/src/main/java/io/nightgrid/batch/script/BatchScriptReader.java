package io.nightgrid.batch.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.ScriptText;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.lsf.LsfReader;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.slurm.SlurmReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a batch script as its batch system would. It needs no cluster. */
public final class BatchScriptReader {
  /** Directives stand at the top, so a large deck need not be read to its end. */
  private static final int HEAD_BYTES = 65_536;

  private BatchScriptReader() {}

  /** Says whether a file is a script of any batch system, by a directive in it or by its name. */
  public static boolean isScript(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try {
      byte[] head = readStart(file, HEAD_BYTES);
      boolean isProgram = head.length == HEAD_BYTES && head[0] == '#' && head[1] == '!';
      return isScript(file.toString(), isProgram ? readStart(file, ScriptText.MAX_BYTES) : head);
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** A script in UTF-16 counts too, so that it is refused as one and not taken for a deck. */
  static boolean isScript(String name, byte[] head) {
    String text =
        new String(head, ISO_8859_1).replace("\0", "").replaceFirst("^[\\x80-\\xff]{2,3}", "");
    return ScriptKind.detect(name, text.lines().toList()).isPresent();
  }

  /**
   * Reads a script.
   *
   * @throws BatchScriptException with all that can't be honored, one cause on each line
   */
  public static BatchScript read(Path file, SubmitContext context) {
    try {
      return read(file.toString(), readStart(file, ScriptText.MAX_BYTES + 1), context);
    } catch (IOException e) {
      throw UntrustedText.unreadable(file, e);
    }
  }

  /** Reads a script from the bytes of the file with the given name. */
  public static BatchScript read(String file, byte[] bytes, SubmitContext context) {
    var script = new ScriptText(file, bytes);
    ScriptKind kind =
        ScriptKind.detect(file, script.lines())
            .orElseThrow(
                () -> new BatchScriptException(file + " has no #BSUB or #SBATCH line. Add one."));
    if (!kind.isReadable()) {
      throw new BatchScriptException(
          "%s is a %s script, which Nightgrid doesn't read. Write its directives as #SBATCH or #BSUB lines."
              .formatted(file, kind.title()));
    }
    var report = new DirectiveReport();
    String name = file.replaceFirst(".*/", "").replaceFirst("(?<=.)\\.[^.]*$", "");
    BatchJob job =
        kind == ScriptKind.LSF
            ? LsfReader.read(script, name, context, report)
            : SlurmReader.read(script, name, context, report);
    new ScriptBodyChecker(script, kind, report).check();
    report.throwIfRefused();
    return new BatchScript(job, script, report.notes());
  }

  private static byte[] readStart(Path file, int maxBytes) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(maxBytes);
    }
  }
}
