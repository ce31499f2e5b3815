package io.nightgrid.scheduler.model.site;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ids that a namespace's jobs may run as: none if its annotations have a problem. */
public record RunAsGrant(UnixIdRanges users, UnixIdRanges groups, @Nullable String problem) {
  public static final String USERS = "nightgrid.io/users";
  public static final String GROUPS = "nightgrid.io/groups";
  public static final RunAsGrant NONE = of(Map.of());

  public static RunAsGrant of(Map<String, String> annotations) {
    try {
      return new RunAsGrant(
          UnixIdRanges.parse(annotations.getOrDefault(USERS, "")),
          UnixIdRanges.parse(annotations.getOrDefault(GROUPS, "")),
          null);
    } catch (IllegalArgumentException e) {
      var none = new UnixIdRanges(List.of());
      return new RunAsGrant(none, none, e.getMessage());
    }
  }

  /**
   * Returns the granted ones among a user's supplemental groups. The others don't block the job,
   * since most users are in groups, such as video, that no grant names. A pod allows only 31-bit
   * ids.
   */
  public List<Long> supplementalGroups(List<Long> asked) {
    return asked.stream()
        .filter(id -> id <= Integer.MAX_VALUE && groups.contains(id))
        .distinct()
        .toList();
  }
}
