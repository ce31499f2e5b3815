package io.nightgrid.launcher.attempt.host;

import static java.util.Objects.requireNonNull;

import io.nightgrid.launcher.gang.GangFileClient;
import io.nightgrid.launcher.gang.GangMessage;
import io.nightgrid.launcher.rundirectory.LocalPieceIndex;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.storage.checkpoint.CheckpointKeyLayout;
import io.nightgrid.storage.checkpoint.PeerCheckpointFlushLog;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.files.FileRange;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.SparseOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * The dumps of peer checkpoints in one host's scratch. The hosts form a ring, and each holds its
 * own share and a copy of that of the host before it, as in the partner scheme of LLNL's SCR.
 */
final class PeerDumpShares {
  /** A host holds up to four shares, and the solver and the owner need room too. */
  private static final int FREE_SHARES_NEEDED = 6;

  private final GangOrder gang;
  private final int host;
  private final Path folder;

  /** The files by their manifest's number and their key in the store. */
  private final NavigableMap<Integer, Map<String, FileRange>> held = new ConcurrentSkipListMap<>();

  private volatile GangMessage.@Nullable ServingFiles peerServer;

  PeerDumpShares(GangOrder gang, int host, Path folder) {
    this.gang = gang;
    this.host = host;
    this.folder = folder;
  }

  /** Returns the place in the gang of the host whose share this one copies. */
  int peer() {
    return Math.floorMod(host - 1, gang.members().size());
  }

  /** Returns the manifests of which anything is held, oldest first. */
  List<Integer> manifestNumbers() {
    return List.copyOf(held.keySet());
  }

  Optional<FileRange> find(String key) {
    int number = CheckpointKeyLayout.commitOf(key).manifest();
    return Optional.ofNullable(held.getOrDefault(number, Map.of()).get(key));
  }

  /** Takes this host's share out of a capture, in place of any earlier try for that manifest. */
  void keepOwn(int number, StoredFileSet files, LocalPieceIndex captured) throws IOException {
    drop(number);
    Path shares = Files.createDirectories(folderOf(number));
    var own = new ConcurrentHashMap<String, FileRange>();
    held.put(number, own);
    for (StoredFile file : PeerCheckpointFlushLog.shareOf(files, host)) {
      FileRange source =
          captured
              .find(file.key())
              .orElseThrow(() -> new IOException("The solver has changed " + file.path() + "."));
      Path kept = Files.move(source.file(), shares.resolve("own-" + own.size()));
      own.put(file.key(), FileRange.of(kept, 0, source.size()));
    }
  }

  /** Copies and verifies the peer's share. It is of use only while this process lives. */
  void copyFromPeer(GangMessage.CopyPeersDump request) throws IOException {
    GangMessage.ServingFiles server = request.hosts().get(peer());
    peerServer = server;
    List<StoredFile> share = PeerCheckpointFlushLog.shareOf(request.files(), peer());
    checkRoomFor(share.stream().mapToLong(file -> file.digest().size()).sum());
    Map<String, FileRange> files = requireNonNull(held.get(request.number()));
    try (GangFileClient client = GangFileClient.connect(gang, server)) {
      for (StoredFile file : share) {
        Path copy = folderOf(request.number()).resolve("peer-" + files.size());
        try (OutputStream out = SparseOutputStream.to(copy)) {
          if (!client.download(file.key(), out).equals(Optional.of(file.digest()))) {
            throw new IOException(
                "%s did not arrive whole from %s.".formatted(file.path(), peerNode()));
          }
        }
        files.put(file.key(), FileRange.of(copy, 0, file.digest().size()));
      }
    }
  }

  private void checkRoomFor(long bytes) throws IOException {
    if (folder.toFile().getUsableSpace() / FREE_SHARES_NEEDED < bytes) {
      throw new IOException(
          "Scratch needs %d MiB free to hold copies of the dump of %s. Raise spec.requires.scratch."
              .formatted(FREE_SHARES_NEEDED * ((bytes >> 20) + 1), peerNode()));
    }
  }

  /** Says whether the peer still serves its files, and so may yet flush its own share. */
  boolean isPeerServing() {
    GangMessage.ServingFiles server = peerServer;
    if (server == null) {
      return false;
    }
    try {
      GangFileClient.connect(gang, server).close();
      return true;
    } catch (IOException goneOrDone) {
      return false;
    }
  }

  void keepOnly(List<Integer> numbers) throws IOException {
    for (int number : manifestNumbers()) {
      if (!numbers.contains(number)) {
        drop(number);
      }
    }
  }

  private void drop(int number) throws IOException {
    held.remove(number);
    FileSystemUtil.deleteTree(folderOf(number));
  }

  private Path folderOf(int number) {
    return folder.resolve(Integer.toString(number));
  }

  private String peerNode() {
    return gang.members().get(peer()).node();
  }
}
