package io.nightgrid.launcher.dialect.lammps.replay;

import io.nightgrid.solverinput.lammps.LammpsCommand;
import io.nightgrid.solverinput.lammps.LammpsCommandResumeCheck;
import io.nightgrid.solverinput.lammps.LammpsInput;
import io.nightgrid.solverinput.lammps.LammpsSyntax;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The script that LAMMPS runs in place of the user's. It records each setting in the journal, and
 * leaves each {@code run}, {@code minimize} and {@code log} to the launcher.
 */
final class InstrumentedLammpsScript {
  private final List<LammpsCommand> commands;
  private final boolean usesTime;

  InstrumentedLammpsScript(LammpsInput input) {
    this.commands = input.commands();
    this.usesTime = input.usesTime();
  }

  List<String> lines() {
    var lines = new ArrayList<String>();
    int stage = 0;
    for (LammpsCommand command : commands) {
      if (isStage(command)) {
        stage++;
        lines.addAll(
            LammpsControlChannel.ask("begin %d $(step) %s".formatted(stage, command.text())));
        lines.add("label " + labelAfter(stage));
      } else if (command.name().equals("log")) {
        lines.addAll(LammpsControlChannel.ask(command.text()));
      } else if (isStringWithVariables(command)) {
        lines.add(command.text());
        lines.add(
            LammpsControlChannel.journalCommand("string %1$s ${%1$s}".formatted(command.word(1))));
      } else if (LammpsCommandResumeCheck.isSetting(command.name())) {
        // The message is the only sign that the input has ended a run, which must then not go on.
        boolean maySilenceHalt = command.isFix("halt") && command.after("message").isPresent();
        String text = command.text() + (maySilenceHalt ? " message yes" : "");
        lines.add(LammpsControlChannel.journalCommand(text));
        lines.add(text);
      } else {
        lines.add(command.text());
      }
    }
    return lines;
  }

  private static boolean isStage(LammpsCommand command) {
    return command.name().equals("run") || command.name().equals("minimize");
  }

  /** This is the one setting in which LAMMPS replaces variables inside quotes at once. */
  private static boolean isStringWithVariables(LammpsCommand command) {
    return command.name().equals("variable")
        && command.word(2).equals("string")
        && command.text().matches(".*[\"'].*\\$.*");
  }

  /** Returns the label after the script's nth {@code run} or {@code minimize}. */
  static String labelAfter(int stage) {
    return LammpsSyntax.MARK + "after-" + stage;
  }

  /** Returns a checksum of the user's commands, without those that only steer the script. */
  String checksum() {
    var checksum = new CRC32C();
    commands.stream()
        .filter(command -> !command.name().matches("if|jump|label"))
        .forEach(command -> checksum.update((command.text() + "\n").getBytes(LammpsSyntax.BYTES)));
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  boolean usesTime() {
    return usesTime;
  }

  /** Says whether any run spreads its ramps over several runs. */
  boolean usesStart() {
    return commands.stream()
        .anyMatch(command -> command.name().equals("run") && command.words().contains("start"));
  }

  /** Says whether any command may read the values of a fix. */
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
