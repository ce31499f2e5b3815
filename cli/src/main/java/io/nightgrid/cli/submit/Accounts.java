package io.nightgrid.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/** Looks users and groups up as the system does, so that those in LDAP are found too. */
final class Accounts {
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,10}");

  private Accounts() {}

  /**
   * Returns the id that an option gives as a number or by name.
   *
   * @param database "passwd" or "group"
   */
  static long idOf(String option, String database, String text) {
    String id = text.strip();
    if (!NUMBER.matcher(id).matches()) {
      String[] entry = ask("getent", "--", database, id).split(":", -1);
      if (entry.length < 3) {
        throw new CommandException(
            Exit.USAGE,
            "%s can't take \"%s\", which this machine doesn't know. Give a name or number that id prints."
                .formatted(option, text));
      }
      id = entry[2];
    }
    return Values.within(option, Long.parseLong(id), Integer.MAX_VALUE);
  }

  private static String ask(String... command) {
    var program = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    try (InputStream answer = program.start().getInputStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    } catch (IOException noSuchProgram) {
      return "";
    }
  }
}
