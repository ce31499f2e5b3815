package io.nightgrid.launcher.dialect.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.common.Sha256;
import io.nightgrid.launcher.task.ByteText;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A batch job's script as the shell gets it, with one character for each byte. */
record BatchScriptFile(String bytes) {
  private static final int MAX_BYTES = 16 << 20;
  private static final String BYTE_ORDER_MARK = ByteText.of("\uFEFF");
  private static final Pattern BLANK_LINES = Pattern.compile("\\A[ \\t\\n]+(?=#!)");
  private static final Pattern INTERPRETER = Pattern.compile("#![ \\t]*(\\S+)");

  /**
   * Undoes what an editor adds, and nothing else. A script whose first line ends in LF alone keeps
   * its carriage returns, since they may be data.
   */
  static BatchScriptFile of(String saved) {
    String text =
        saved.startsWith(BYTE_ORDER_MARK) ? saved.substring(BYTE_ORDER_MARK.length()) : saved;
    if (text.startsWith("\r\n", text.indexOf('\n') - 1)) {
      text = text.replace("\r\n", "\n");
    }
    return new BatchScriptFile(BLANK_LINES.matcher(text).replaceFirst(""));
  }

  /** Returns the job's script, unless the job names a program. */
  static Optional<BatchScriptFile> of(BatchFileLayout layout)
      throws IOException, JobSetupException {
    CommandOrder.ScriptFile file = layout.command().scriptFile();
    return file == null
        ? Optional.ofNullable(layout.command().script()).map(text -> of(ByteText.of(text)))
        : Optional.of(of(read(layout.folder().resolve(file.path()), file.sha256())));
  }

  private static String read(Path file, String sha256) throws IOException, JobSetupException {
    byte[] content;
    try (InputStream in = Files.newInputStream(file)) {
      content = in.readNBytes(MAX_BYTES);
    } catch (IOException e) {
      throw new HostFaultException(
          Missing.JOB_FILE,
          "The job's script can't be read. %s. Mount its folder on every host, or submit it again."
              .formatted(FileSystemUtil.describe(e)));
    }
    if (!HexFormat.of().formatHex(Sha256.of(content)).equals(sha256)) {
      throw new JobSetupException(
          "The script %s has changed since the job was submitted, or is over 16 MiB. Submit it again."
              .formatted(file));
    }
    return new String(content, ISO_8859_1);
  }

  /** Returns the program that the first line names. */
  Optional<String> interpreter() {
    Matcher line = INTERPRETER.matcher(bytes);
    return line.lookingAt() ? Optional.of(ByteText.decode(line.group(1))) : Optional.empty();
  }
}
