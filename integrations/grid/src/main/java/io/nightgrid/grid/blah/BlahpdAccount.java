package io.nightgrid.grid.blah;

import io.nightgrid.batch.process.UnixIdentity;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The user as whom blahpd runs the scripts. The grid's gatekeeper has chosen this account from the
 * sender's certificate, so it is the one thing about a job that its sender can't choose.
 */
public record BlahpdAccount(
    int user, int group, List<Long> supplementalGroups, String umask, Path home) {
  public static BlahpdAccount current(Map<String, String> environment) {
    UnixIdentity self = UnixIdentity.current();
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    return new BlahpdAccount(
        self.user(), self.group(), UnixIdentity.supplementalGroups(), UnixIdentity.umask(), home);
  }

  boolean isInGroup(int someGroup) {
    return group == someGroup || supplementalGroups.contains((long) someGroup);
  }
}
