package io.nightgrid.launcher.checkpoint;

import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The layout of a job's store. */
final class Keys {
  static final String MANIFESTS = "manifests/";
  static final String FILES = "files/";

  private static final Pattern MANIFEST = Pattern.compile(MANIFESTS + "(\\d{6,9})\\.json$");
  private static final Pattern FILE = Pattern.compile(FILES + "attempt-\\d+/(\\d{6,9})/host-\\d+/");

  private Keys() {}

  static String manifest(int number) {
    return String.format(Locale.ROOT, MANIFESTS + "%06d.json", number);
  }

  static String file(int attempt, int manifest, int host, String path) {
    return filesOf(attempt, manifest) + "host-" + host + "/" + path;
  }

  /** Returns the prefix of all that one attempt uploads for one manifest. */
  static String filesOf(int attempt, int manifest) {
    return String.format(Locale.ROOT, FILES + "attempt-%d/%06d/", attempt, manifest);
  }

  static OptionalInt numberOfManifest(String key) {
    return number(MANIFEST.matcher(key));
  }

  /** Returns the number of the manifest for which a file was uploaded. */
  static OptionalInt numberOfFile(String key) {
    return number(FILE.matcher(key));
  }

  private static OptionalInt number(Matcher key) {
    return key.lookingAt() ? OptionalInt.of(Integer.parseInt(key.group(1))) : OptionalInt.empty();
  }
}
