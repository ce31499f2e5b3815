package io.nightgrid.agent.platform.linux.systemd;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The error stream of an agent that logs to the journal. It puts a syslog priority before each
 * line, in place of the logger's time and level. The logger itself can't be told to.
 */
public final class JournalStream extends PrintStream {
  private static final Pattern TIME_AND_LEVEL =
      Pattern.compile("\\S+ (ERROR|WARN|INFO|DEBUG|TRACE) ");
  private static final String ERROR = "<3>";
  private static final Map<String, String> PRIORITIES =
      Map.of("WARN", "<4>", "INFO", "<6>", "DEBUG", "<7>", "TRACE", "<7>");

  private String priority = ERROR;

  JournalStream(OutputStream journal) {
    super(journal, true, UTF_8);
  }

  /** Replaces {@link System#err} if that goes to the journal. */
  public static void install() {
    if (isJournal(System.getenv("JOURNAL_STREAM"), Path.of("/proc/self/fd/2"))) {
      System.setErr(new JournalStream(System.err));
    }
  }

  /** A shell inherits the variable from its desktop session, so the stream itself is compared. */
  static boolean isJournal(@Nullable String deviceAndInode, Path stream) {
    try {
      Map<String, Object> file = Files.readAttributes(stream, "unix:dev,ino");
      return (file.get("dev") + ":" + file.get("ino")).equals(deviceAndInode);
    } catch (IOException closed) {
      return false;
    }
  }

  /** Takes a whole message. One that isn't the logger's says why the agent can't run. */
  @Override
  public synchronized void println(@Nullable String message) {
    String text = String.valueOf(message);
    Matcher head = TIME_AND_LEVEL.matcher(text);
    boolean logged = head.lookingAt();
    priority = logged ? PRIORITIES.getOrDefault(head.group(1), ERROR) : ERROR;
    printLines(logged ? text.substring(head.end()) : text);
  }

  /** Takes a line of a stack trace, which has the priority of the message before it. */
  @Override
  public synchronized void println(@Nullable Object line) {
    printLines(String.valueOf(line));
  }

  private void printLines(String text) {
    text.lines().forEach(line -> print(priority + line + "\n"));
  }
}
