package io.nightgrid.grid.blah;

import io.nightgrid.grid.Ids;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The user as whom blahpd runs the scripts. The grid's gatekeeper has chosen this account from the
 * sender's certificate, so it is the one thing about a job that its sender can't choose.
 */
public record Caller(int user, int group, List<Long> supplementalGroups, String umask, Path home) {
  public static Caller current(Map<String, String> environment) {
    Ids self = Ids.current();
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    return new Caller(self.user(), self.group(), Ids.supplementalGroups(), Ids.umask(), home);
  }

  boolean isIn(int someGroup) {
    return group == someGroup || supplementalGroups.contains((long) someGroup);
  }
}
