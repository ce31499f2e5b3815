package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.cli.submit.options.JobSpecOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives jobs the ids, the groups and the umask of whoever submits them. */
public final class RunAsResolver {
  private static final long NOBODY = 65_534;
  private static final int MOST_GROUPS = 256;

  private final UnixIdentity self = UnixIdentity.current();
  private final String umask = UnixIdentity.umask();
  private final Map<Long, List<Long>> groupsByUser = new HashMap<>();
  private final @Nullable Long givenUser;
  private final @Nullable Long givenGroup;
  private final Consumer<String> warn;

  public RunAsResolver(JobSpecOptions options, Consumer<String> warn) {
    this.givenUser =
        options.user == null ? null : UnixAccountLookup.idOf("--user", "passwd", options.user);
    this.givenGroup =
        options.group == null ? null : UnixAccountLookup.idOf("--group", "group", options.group);
    this.warn = warn;
  }

  /** Sets {@code runAs}. No job runs as root, so root's run as the folder's owner, or as nobody. */
  public void applyTo(JobDraft draft) {
    ObjectNode runAs = draft.spec().withObjectProperty("runAs");
    if (!runAs.has("user")) {
      runAs.put("user", self.user() != 0 ? self.user() : owner(draft.folder(), "unix:uid"));
      runAs.put("group", self.group() != 0 ? self.group() : owner(draft.folder(), "unix:gid"));
      if (self.user() == 0 && givenUser == null) {
        warn.accept(
            "No job runs as root, so user %s is taken. Name another with --user and --group."
                .formatted(runAs.get("user")));
      }
    }
    if (givenUser != null) {
      runAs.put("user", givenUser);
    }
    if (givenGroup != null) {
      runAs.put("group", givenGroup);
    }
    addGroups(runAs);
    draft.spec().put("umask", umask);
  }

  /** All are sent. The operator leaves out those that the namespace isn't granted at the time. */
  private void addGroups(ObjectNode runAs) {
    var groups =
        new TreeSet<>(groupsByUser.computeIfAbsent(runAs.path("user").asLong(), this::groupsOf));
    groups.removeIf(id -> id < 1 || id > Integer.MAX_VALUE || id == runAs.path("group").asLong());
    if (groups.size() > MOST_GROUPS) {
      warn.accept(
          "A job gets the first %d of its user's %d groups. Name one that it needs with --group."
              .formatted(MOST_GROUPS, groups.size()));
    }
    runAs.remove("supplementalGroups");
    groups.stream()
        .limit(MOST_GROUPS)
        .forEach(id -> runAs.withArrayProperty("supplementalGroups").add(id));
  }

  private List<Long> groupsOf(long user) {
    if (user != self.user()) {
      return new UnixIdentity((int) user, 0).accountGroups();
    }
    var groups = new TreeSet<>(UnixIdentity.supplementalGroups());
    groups.add((long) self.group());
    return List.copyOf(groups);
  }

  private static long owner(@Nullable Path folder, String attribute) {
    try {
      int id = folder == null ? 0 : (Integer) Files.getAttribute(folder, attribute);
      return id > 0 ? id : NOBODY;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
