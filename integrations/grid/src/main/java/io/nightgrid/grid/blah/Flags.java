package io.nightgrid.grid.blah;

import io.nightgrid.grid.GridException;
import io.nightgrid.grid.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The command line that blahpd gives a submit script. */
final class Flags {
  private static final String WITH_VALUE = "aioecsvVwqnNzhgGMPSrplxujTIORCDmAt";

  /** Those that name a file that blahpd makes for this one call. */
  private static final String LISTS = "CIOR";

  private static final int MAX_LIST_BYTES = 1 << 18;

  private final Map<Character, String> values = new TreeMap<>();
  private final String arguments;

  Flags(List<String> words) {
    int at = 0;
    while (at < words.size() && words.get(at).startsWith("-")) {
      String word = words.get(at++);
      if (word.equals("--")) {
        break;
      }
      if (word.equals("-d")) {
        continue;
      }
      if (word.length() < 2 || WITH_VALUE.indexOf(word.charAt(1)) < 0) {
        throw new GridException(Text.shown(word) + " is no flag of BLAH's. Remove it.");
      }
      if (word.length() == 2 && at == words.size()) {
        throw new GridException(word + " has no value. Add one.");
      }
      values.put(word.charAt(1), word.length() > 2 ? word.substring(2) : words.get(at++));
    }
    this.arguments = String.join(" ", words.subList(at, words.size()));
  }

  Optional<String> get(char flag) {
    return Optional.ofNullable(values.get(flag)).filter(value -> !value.isEmpty());
  }

  /** Returns a count, where 0 is as good as none. */
  Optional<Long> count(char flag) {
    Optional<String> text = get(flag);
    if (text.isPresent() && !text.get().matches("\\d{1,9}")) {
      throw new GridException(
          "-%c %s is no count. Give a whole number.".formatted(flag, Text.shown(text.get())));
    }
    return text.map(Long::valueOf).filter(count -> count > 0);
  }

  boolean isYes(char flag, boolean usual) {
    return get(flag).map("yes"::equalsIgnoreCase).orElse(usual);
  }

  /** Returns the text of the file that a flag names, which is empty without the flag. */
  String file(char flag) {
    return get(flag).map(name -> Text.read(Path.of(name), MAX_LIST_BYTES)).orElse("");
  }

  Path workDir() {
    return Path.of(get('w').orElse("")).toAbsolutePath();
  }

  List<String> arguments() {
    return Words.split(arguments);
  }

  /** Returns text that is equal for a call and its repetition, whose temporary files are new. */
  String essence() {
    var essence = new StringBuilder(workDir() + "\0" + arguments);
    values.forEach(
        (flag, value) ->
            essence.append('\0').append(flag).append(LISTS.indexOf(flag) < 0 ? value : file(flag)));
    return essence.toString();
  }
}
