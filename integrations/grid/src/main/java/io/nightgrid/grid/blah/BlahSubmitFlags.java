package io.nightgrid.grid.blah;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The command line that blahpd gives a submit script. */
final class BlahSubmitFlags {
  private static final String WITH_VALUE = "aioecsvVwqnNzhgGMPSrplxujTIORCDmAt";

  private static final int MAX_LIST_BYTES = 1 << 18;

  private final Map<Character, String> values = new TreeMap<>();
  private final String arguments;

  BlahSubmitFlags(List<String> words) {
    int position = 0;
    while (position < words.size() && words.get(position).startsWith("-")) {
      String word = words.get(position++);
      if (word.equals("--")) {
        break;
      }
      if (word.equals("-d")) {
        continue;
      }
      if (word.length() < 2 || WITH_VALUE.indexOf(word.charAt(1)) < 0) {
        throw new BatchScriptException(
            UntrustedText.quote(word) + " is no flag of BLAH's. Remove it.");
      }
      if (word.length() == 2 && position == words.size()) {
        throw new BatchScriptException(word + " has no value. Add one.");
      }
      values.put(word.charAt(1), word.length() > 2 ? word.substring(2) : words.get(position++));
    }
    this.arguments = String.join(" ", words.subList(position, words.size()));
  }

  Optional<String> get(char flag) {
    return Optional.ofNullable(values.get(flag)).filter(value -> !value.isEmpty());
  }

  /** Returns a count, or nothing if it is absent or 0. */
  Optional<Long> count(char flag) {
    Optional<String> text = get(flag);
    if (text.isPresent() && !text.get().matches("\\d{1,9}")) {
      throw new BatchScriptException(
          "-%c %s is no count. Give a whole number."
              .formatted(flag, UntrustedText.quote(text.get())));
    }
    return text.map(Long::valueOf).filter(count -> count > 0);
  }

  boolean isYes(char flag, boolean defaultValue) {
    return get(flag).map("yes"::equalsIgnoreCase).orElse(defaultValue);
  }

  /** Returns the text of the file that a flag names, which is empty without the flag. */
  String fileContent(char flag) {
    return get(flag).map(name -> UntrustedText.readFile(Path.of(name), MAX_LIST_BYTES)).orElse("");
  }

  Path workDir() {
    return Path.of(get('w').orElse("")).toAbsolutePath();
  }

  List<String> arguments() {
    return ShellWordSplitter.split(arguments);
  }
}
