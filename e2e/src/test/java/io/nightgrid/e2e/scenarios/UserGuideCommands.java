package io.nightgrid.e2e.scenarios;

import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The commands in {@code docs/guide.md}. */
record UserGuideCommands(String text) {
  static UserGuideCommands read() {
    return new UserGuideCommands(UncheckedFiles.read(CheckoutPaths.file("docs/guide.md")));
  }

  /** Returns the lines of its shell blocks, in order. */
  List<String> commands() {
    return all("(?s)```sh\n(.*?)```")
        .flatMap(block -> block.replaceAll("\\\\\n *", "").lines())
        .toList();
  }

  /** Returns the commands that its sentences and tables quote. */
  List<String> quotedCommands() {
    return all("`(kubectl nightgrid [^`\n]+)`").toList();
  }

  /** Returns the options in the last column of its tables. */
  List<String> tabledOptions() {
    return all("(?m)\\| (`--[^|]+)\\|$")
        .flatMap(cell -> Stream.of(cell.replace("`", "").strip().split(", ")))
        .toList();
  }

  private Stream<String> all(String pattern) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1));
  }
}
