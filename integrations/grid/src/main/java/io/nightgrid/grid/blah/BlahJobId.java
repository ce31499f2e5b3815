package io.nightgrid.grid.blah;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A DynaJob, which BLAH knows as {@code dyna/namespace.name}. A namespace has no dot. */
record BlahJobId(String namespace, String name) {
  private static final Pattern ID =
      Pattern.compile("(?:.*/)?([a-z0-9][-a-z0-9]{0,62})\\.([a-z0-9][-.a-z0-9]{0,180})");

  /** Takes a whole id, or the part after a slash. */
  static BlahJobId parse(String id) {
    Matcher parts = ID.matcher(id);
    if (!parts.matches()) {
      throw new BatchScriptException(
          UntrustedText.quote(id) + " is no id of a Nightgrid job. Use the one from submit.");
    }
    return new BlahJobId(parts.group(1), parts.group(2));
  }

  static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  @Override
  public String toString() {
    return namespace + "." + name;
  }
}
