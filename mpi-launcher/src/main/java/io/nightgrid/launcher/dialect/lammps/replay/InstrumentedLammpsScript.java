package io.nightgrid.launcher.dialect.lammps.replay;

import static io.nightgrid.launcher.dialect.lammps.replay.LammpsControlChannel.ask;
import static io.nightgrid.launcher.dialect.lammps.replay.LammpsControlChannel.journalCommand;

import io.nightgrid.solverinput.lammps.LammpsCommand;
import io.nightgrid.solverinput.lammps.LammpsCommandResumeCheck;
import io.nightgrid.solverinput.lammps.LammpsSyntax;
import io.nightgrid.storage.files.ContentDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The script that LAMMPS runs in place of the user's. It records each setting in the journal, and
 * leaves each {@code run}, {@code minimize} and {@code log} to the launcher.
 */
record InstrumentedLammpsScript(List<LammpsCommand> commands, boolean usesTime) {

  List<String> lines() {
    var lines = new ArrayList<String>();
    int stage = 0;
    for (LammpsCommand command : commands) {
      if (command.name().matches("run|minimize")) {
        stage++;
        lines.addAll(ask("begin %d $(step) %s".formatted(stage, command.text())));
        lines.add("label " + labelAfter(stage));
      } else if (command.name().equals("log")) {
        lines.addAll(ask(command.text()));
      } else if (isStringWithVariables(command)) {
        lines.add(command.text());
        lines.add(journalCommand("string %1$s ${%1$s}".formatted(command.word(1))));
      } else if (LammpsCommandResumeCheck.isSetting(command.name())) {
        // The message is the only sign that the input has ended a run, which must then not go on.
        boolean maySilenceHalt = command.isFix("halt") && command.after("message").isPresent();
        String text = command.text() + (maySilenceHalt ? " message yes" : "");
        lines.add(journalCommand(text));
        lines.add(text);
      } else {
        lines.add(command.text());
      }
    }
    return lines;
  }

  /** This is the one setting in which LAMMPS replaces variables inside quotes at once. */
  private static boolean isStringWithVariables(LammpsCommand command) {
    return command.name().equals("variable")
        && command.word(2).equals("string")
        && command.text().matches(".*[\"'].*\\$.*");
  }

  static String labelAfter(int stage) {
    return LammpsSyntax.MARK + "after-" + stage;
  }

  /** Returns a checksum of the user's commands, without those that only steer the script. */
  String checksum() {
    var checksum = new CRC32C();
    commands.stream()
        .filter(command -> !command.name().matches("if|jump|label"))
        .forEach(command -> checksum.update((command.text() + "\n").getBytes(LammpsSyntax.BYTES)));
    return ContentDigest.textOf(checksum);
  }

  /** Says whether any run spreads its ramps over several runs. */
  boolean usesStart() {
    return commands.stream()
        .anyMatch(command -> command.name().equals("run") && command.words().contains("start"));
  }

  boolean mayRead(String fix) {
    var reference = Pattern.compile("\\bf_(%s\\b|\\w*\\$)".formatted(Pattern.quote(fix)));
    return commands.stream().anyMatch(command -> reference.matcher(command.text()).find());
  }

  /** Returns the steps of all runs, if the script has no branch and states them as numbers. */
  OptionalLong totalSteps() {
    long total = 0;
    for (LammpsCommand command : commands) {
      boolean isRun = command.name().equals("run");
      boolean isCounted = command.word(1).matches("\\d{1,10}") && !command.words().contains("upto");
      if (command.name().equals("jump") || (isRun && !isCounted)) {
        return OptionalLong.empty();
      }
      total += isRun ? Long.parseLong(command.word(1)) : 0;
    }
    return total > 0 ? OptionalLong.of(total) : OptionalLong.empty();
  }
}
