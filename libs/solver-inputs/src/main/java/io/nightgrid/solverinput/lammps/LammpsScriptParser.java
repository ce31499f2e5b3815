package io.nightgrid.solverinput.lammps;

import io.nightgrid.solverinput.SourceLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Splits one file of a script into commands. */
final class LammpsScriptParser {
  static final int MAX_BYTES = 16 << 20;
  private static final String BYTE_ORDER_MARK = LammpsSyntax.word("\uFEFF");

  private LammpsScriptParser() {}

  static List<LammpsCommand> read(Path file) throws IOException {
    String text = Files.readString(file, LammpsSyntax.BYTES).replace(BYTE_ORDER_MARK, "");
    var commands = new ArrayList<LammpsCommand>();
    var pending = new StringBuilder();
    boolean quoted = false;
    int first = 1;
    int number = 0;
    for (String line : (text + "\n").split("\n", -1)) {
      number++;
      quoted ^= line.split(LammpsSyntax.TRIPLE_QUOTE, -1).length % 2 == 0;
      if (line.stripTrailing().endsWith("&")) {
        pending.append(line, 0, line.lastIndexOf('&'));
      } else if (quoted) {
        pending.append(line).append('\n');
      } else {
        add(commands, new SourceLocation(file, first), pending.append(line));
        first = number + 1;
      }
    }
    add(commands, new SourceLocation(file, first), pending);
    return commands;
  }

  private static void add(
      List<LammpsCommand> commands, SourceLocation location, StringBuilder line) {
    String text = LammpsSyntax.withoutComment(line.toString());
    line.setLength(0);
    if (!text.isEmpty()) {
      commands.add(LammpsCommand.of(location, text));
    }
  }
}
