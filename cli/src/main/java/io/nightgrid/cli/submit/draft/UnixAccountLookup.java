package io.nightgrid.cli.submit.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.submit.options.OptionValidator;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/** Looks users and groups up as the system does, so that those in LDAP are found too. */
final class UnixAccountLookup {
  private static final Pattern NUMBER = Pattern.compile("[0-9]{1,10}");

  private UnixAccountLookup() {}

  /**
   * Returns the id that an option gives as a number or by name.
   *
   * @param database "passwd" or "group"
   */
  static long idOf(String option, String database, String text) {
    String id = text.strip();
    if (!NUMBER.matcher(id).matches()) {
      String[] entry = outputOf("getent", "--", database, id).split(":", -1);
      if (entry.length < 3) {
        throw CommandException.usage(
            "%s can't take \"%s\", which this machine doesn't know. Give a name or number that id prints."
                .formatted(option, text));
      }
      id = entry[2];
    }
    return OptionValidator.within(option, Long.parseLong(id), Integer.MAX_VALUE);
  }

  private static String outputOf(String... command) {
    var program = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    try (InputStream answer = program.start().getInputStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    } catch (IOException noSuchProgram) {
      return "";
    }
  }
}
