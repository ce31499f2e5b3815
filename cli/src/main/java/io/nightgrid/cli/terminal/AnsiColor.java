package io.nightgrid.cli.terminal;

/** The colors of a terminal. They only ever repeat what the words say. */
public enum AnsiColor {
  PLAIN(""),
  RED("31"),
  GREEN("32"),
  YELLOW("33"),
  CYAN("36");

  private final String code;

  AnsiColor(String code) {
    this.code = code;
  }

  String paint(String text) {
    return this == PLAIN ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
  }
}
