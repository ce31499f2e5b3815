package io.nightgrid.batch.process;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The user and the group as which this process runs. */
public record UnixIdentity(int user, int group) {
  private static final String ID = "/usr/bin/id";

  /**
   * Asks the kernel where it can. The JDK asks the password file, so it misses a newgrp, and takes
   * an account that has no entry there for root.
   */
  public static UnixIdentity current() {
    Path self = Path.of("/proc/self");
    try {
      return new UnixIdentity(
          (Integer) Files.getAttribute(self, "unix:uid"),
          (Integer) Files.getAttribute(self, "unix:gid"));
    } catch (IOException notLinux) {
      var account = new UnixSystem();
      return new UnixIdentity((int) account.getUid(), (int) account.getGid());
    }
  }

  /** Returns this process's groups other than its primary one and root's. */
  public static List<Long> supplementalGroups() {
    return listGroups(current().group(), ID, "-G");
  }

  /**
   * Returns the supplemental groups of this user's account, which are none if it has no account.
   */
  public List<Long> accountGroups() {
    return listGroups(group, ID, "-G", Integer.toString(user));
  }

  /** Returns this process's umask, in octal. */
  public static String umask() {
    String octal = ProgramResult.run("/bin/sh", "-c", "umask").output().strip();
    return "%03o".formatted(Integer.parseInt(octal, 8));
  }

  private static List<Long> listGroups(long primary, String... command) {
    var numbers = Pattern.compile("\\d+").matcher(ProgramResult.run(command).output()).results();
    return numbers
        .map(number -> Long.valueOf(number.group()))
        .filter(id -> id != 0 && id != primary)
        .distinct()
        .toList();
  }
}
