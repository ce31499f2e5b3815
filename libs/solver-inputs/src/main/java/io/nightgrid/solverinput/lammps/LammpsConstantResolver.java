package io.nightgrid.solverinput.lammps;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables of a script that have one value throughout, which is known before the run. */
final class LammpsConstantResolver {
  private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\{(\\w+)}|(\\w))");

  private final Map<String, String> values = new HashMap<>();
  private final Set<String> varying = new HashSet<>();
  private final Set<String> given;

  LammpsConstantResolver(Map<String, List<String>> commandLine) {
    given = commandLine.keySet();
    commandLine.forEach((name, list) -> values.put(name, list.get(0)));
  }

  /** Takes note of a command that may set or change a variable. */
  void observe(LammpsCommand command) {
    if (command.name().equals("next")) {
      varying.addAll(command.words().subList(1, command.words().size()));
    } else if (command.name().equals("variable")) {
      define(command.word(1), command.word(2), replace(command.word(3)));
    }
  }

  private void define(String name, String style, String value) {
    if (style.equals("index") && given.contains(name)) {
      return;
    }
    boolean isText = (style.equals("index") || style.equals("string")) && !value.contains("$");
    if (!isText || !values.computeIfAbsent(name, first -> value).equals(value)) {
      varying.add(name);
    }
  }

  /** Returns a word with the variables replaced that have been constant so far. */
  String replace(String word) {
    return REFERENCE.matcher(word).replaceAll(found -> Matcher.quoteReplacement(valueOf(found)));
  }

  private String valueOf(MatchResult reference) {
    String name = reference.group(1) == null ? reference.group(2) : reference.group(1);
    String written = reference.group();
    return varying.contains(name) ? written : values.getOrDefault(name, written);
  }
}
