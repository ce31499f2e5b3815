package io.nightgrid.launcher.dialect.batch.commands;

import io.nightgrid.launcher.task.CommandUsageException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The words of one call of {@code srun}.
 *
 * @param values by the options' long names; a flag has an empty one
 */
record SrunOptions(Map<String, String> values, List<String> program) {
  private static final Map<Character, String> LETTERS =
      Map.ofEntries(
          Map.entry('n', "ntasks"),
          Map.entry('N', "nodes"),
          Map.entry('c', "cpus-per-task"),
          Map.entry('w', "nodelist"),
          Map.entry('r', "relative"),
          Map.entry('D', "chdir"),
          Map.entry('i', "input"),
          Map.entry('o', "output"),
          Map.entry('e', "error"),
          Map.entry('l', "label"),
          Map.entry('O', "overcommit"),
          Map.entry('J', "job-name"),
          Map.entry('t', "time"),
          Map.entry('p', "partition"),
          Map.entry('A', "account"),
          Map.entry('m', "distribution"),
          Map.entry('W', "wait"),
          Map.entry('C', "constraint"),
          Map.entry('K', "kill-on-bad-exit"),
          Map.entry('u', "unbuffered"),
          Map.entry('v', "verbose"),
          Map.entry('Q', "quiet"),
          Map.entry('s', "oversubscribe"));

  /** Those that aren't read choose a binding, a PMI or resources, which the job has already. */
  private static final Set<String> WITH_VALUE =
      Set.of(
          ("ntasks nodes cpus-per-task ntasks-per-node nodelist relative chdir input output error"
                  + " export mpi job-name time partition account qos constraint distribution wait"
                  + " cpu-bind mem-bind mem mem-per-cpu hint cpu-freq threads-per-core"
                  + " ntasks-per-core ntasks-per-socket")
              .split(" ", -1));

  /** A value, if any, follows these after an equals sign. */
  private static final Set<String> FLAGS =
      Set.of(
          ("label overcommit overlap oversubscribe exclusive exact kill-on-bad-exit unbuffered"
                  + " verbose quiet propagate resv-ports")
              .split(" ", -1));

  static SrunOptions parse(List<String> arguments) throws CommandUsageException {
    var words = new ArrayDeque<>(arguments);
    var values = new HashMap<String, String>();
    while (!words.isEmpty() && words.getFirst().startsWith("-")) {
      String word = words.removeFirst();
      if (word.equals("--")) {
        break;
      } else if (word.startsWith("--")) {
        String[] parts = word.substring(2).split("=", 2);
        String name = parts[0].replace('_', '-').replaceFirst("^tasks-", "ntasks-");
        values.put(
            name, parts.length == 2 && isKnown(name) ? parts[1] : valueOf(name, word, words));
      } else {
        readLetters(word, words, values);
      }
    }
    if (words.isEmpty()) {
      throw new CommandUsageException("Give a program to run.");
    }
    if (words.contains(":")) {
      throw new CommandUsageException("Nightgrid runs one program in a step. Use mpirun for more.");
    }
    return new SrunOptions(values, List.copyOf(words));
  }

  private static void readLetters(String word, Deque<String> rest, Map<String, String> values)
      throws CommandUsageException {
    for (int at = 1; at < word.length(); at++) {
      String name = LETTERS.getOrDefault(word.charAt(at), "");
      String joined = word.substring(at + 1);
      if (!joined.isEmpty() && (WITH_VALUE.contains(name) || name.equals("kill-on-bad-exit"))) {
        values.put(name, joined);
        return;
      }
      values.put(name, valueOf(name, "-" + word.charAt(at), rest));
    }
  }

  private static boolean isKnown(String name) {
    return WITH_VALUE.contains(name) || FLAGS.contains(name);
  }

  private static String valueOf(String name, String word, Deque<String> rest)
      throws CommandUsageException {
    if (!isKnown(name)) {
      throw new CommandUsageException(
          "Nightgrid's srun lacks the option %s. Remove it, or use mpirun.".formatted(word));
    }
    if (WITH_VALUE.contains(name) && rest.isEmpty()) {
      throw new CommandUsageException("Give %s a value.".formatted(word));
    }
    return WITH_VALUE.contains(name) ? rest.removeFirst() : "";
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(values.get(name));
  }

  /** Of a range of nodes, this is the minimum. */
  OptionalInt number(String name, int least) throws CommandUsageException {
    String value = values.get(name);
    if (value == null) {
      return OptionalInt.empty();
    }
    String first = name.equals("nodes") ? value.split("-", -1)[0] : value;
    if (!first.matches("\\d{1,5}") || Integer.parseInt(first) < least) {
      throw new CommandUsageException(
          "--%s is \"%s\". Give a whole number from %d to 99999.".formatted(name, value, least));
    }
    return OptionalInt.of(Integer.parseInt(first));
  }
}
