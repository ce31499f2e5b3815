package io.nightgrid.common;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Writes words so that a shell reads them back as they are. */
public final class ShellQuoter {
  private ShellQuoter() {}

  public static String join(List<String> words) {
    return words.stream().map(ShellQuoter::quote).collect(joining(" "));
  }

  public static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
