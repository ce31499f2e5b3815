package io.nightgrid.agent.platform.linux.os;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Lists where file servers are mounted. It touches no mount, so it can't hang or cause one. */
public final class NetworkMounts {
  private static final Pattern SHARED =
      Pattern.compile("autofs|nfs4?|cifs|smb3|lustre|gpfs|beegfs|ceph|panfs|afs|fuse\\.glusterfs");

  /** The system's own automounts, and the places whose names tell who uses the desktop. */
  private static final Pattern LEFT_OUT =
      Pattern.compile("/(proc|sys|dev|boot|efi|run|media)(/.*)?|/home/.*", Pattern.DOTALL);

  private static final int MAX_MOUNTS = 64;

  private NetworkMounts() {}

  public static List<String> read() {
    try {
      return select(MountEntry.readAll(Path.of("/proc/self/mounts")));
    } catch (IOException e) {
      return List.of();
    }
  }

  /** What lies below another mount is left out, since automounts there come and go with use. */
  static List<String> select(List<MountEntry> mounts) {
    List<String> all =
        mounts.stream()
            .filter(mount -> SHARED.matcher(mount.type()).matches())
            .map(MountEntry::mountPoint)
            .filter(path -> !LEFT_OUT.matcher(path).matches())
            .distinct()
            .sorted()
            .toList();
    return all.stream()
        .filter(path -> all.stream().noneMatch(other -> path.startsWith(other + "/")))
        .limit(MAX_MOUNTS)
        .toList();
  }
}
