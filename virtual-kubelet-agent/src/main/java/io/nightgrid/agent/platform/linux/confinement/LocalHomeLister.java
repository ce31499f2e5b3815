package io.nightgrid.agent.platform.linux.confinement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.nightgrid.agent.platform.linux.os.MountEntry;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Finds people's home folders on this machine's own disks. It never touches a network file system,
 * whose server may hang. Homes there are guarded by the server, as on every other host.
 */
public final class LocalHomeLister {
  private static final long FIRST_PERSON = 1000;

  /** Enough for {@code /home/DOMAIN/name}. */
  private static final int DEPTH = 2;

  private static final Pattern NETWORK =
      Pattern.compile("autofs|nfs4?|cifs|smb3|afs|lustre|gpfs|beegfs|ceph|panfs|fuse\\..*");

  private final Path homes;
  private final Path passwd;
  private final Map<Path, String> typeByMountPoint = new HashMap<>();

  LocalHomeLister(Path homes, Path passwd, Path mounts) throws IOException {
    this.homes = homes;
    this.passwd = passwd;
    for (MountEntry mount : MountEntry.readAll(mounts)) {
      typeByMountPoint.put(Path.of(mount.mountPoint()), mount.type());
    }
  }

  /** Returns the homes on this machine of everybody but the given user. */
  public static List<Path> ofOthers(long user) throws IOException {
    return new LocalHomeLister(Path.of("/home"), Path.of("/etc/passwd"), Path.of("/proc/mounts"))
        .listExcept(user);
  }

  List<Path> listExcept(long user) throws IOException {
    var found = new TreeSet<Path>();
    collect(homes, DEPTH, user, found);
    // Unlike Files.readAllLines, this accepts a person's full name in an older encoding.
    for (String line : new String(Files.readAllBytes(passwd), UTF_8).lines().toList()) {
      String[] fields = line.split(":", -1);
      if (fields.length == 7 && fields[5].startsWith("/")) {
        collect(Path.of(fields[5]), 0, user, found);
      }
    }
    // A folder within a hidden one is out of sight already.
    return found.stream()
        .filter(home -> found.headSet(home).stream().noneMatch(home::startsWith))
        .toList();
  }

  private void collect(Path entry, int depth, long user, Set<Path> found) throws IOException {
    Path folder =
        isLocal(entry) && Files.isSymbolicLink(entry)
            ? entry.resolveSibling(Files.readSymbolicLink(entry)).normalize()
            : entry;
    if (!isLocal(folder) || !Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      return;
    }
    long owner = ProcfsReader.ownerOf(folder);
    if (owner < FIRST_PERSON && depth > 0) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
        for (Path child : entries) {
          collect(child, depth - 1, user, found);
        }
      }
    } else if (owner >= FIRST_PERSON && owner != user) {
      found.add(folder.toRealPath());
    }
  }

  private boolean isLocal(Path path) {
    for (Path above = path; above != null; above = above.getParent()) {
      String type = typeByMountPoint.get(above);
      if (type != null) {
        return !NETWORK.matcher(type).matches();
      }
    }
    return true;
  }
}
