package io.nightgrid.storage.backend.s3;

import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.inputs.InputFileSource;
import io.nightgrid.storage.inputs.MainInputPath;
import io.nightgrid.storage.s3client.S3Bucket;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The inputs of a job whose folder is in a bucket. Each folder is listed once. */
public final class S3InputSource implements InputFileSource {
  private static final Path TOP = Path.of("");

  private final S3Bucket bucket;
  private final String prefix;
  private final Map<Path, Map<Path, Entry>> listings = new HashMap<>();

  public S3InputSource(S3Bucket bucket, String prefix) {
    this.bucket = bucket;
    this.prefix = prefix;
  }

  @Override
  public List<Entry> list(Path folder) throws IOException {
    return List.copyOf(entriesOf(folder).values());
  }

  @Override
  public Optional<Entry> find(Path name) throws IOException {
    if (name.equals(TOP)) {
      return Optional.of(Entry.of(TOP, Kind.FOLDER));
    }
    return MainInputPath.isInside(name)
        ? Optional.ofNullable(entriesOf(name.resolveSibling("")).get(name))
        : Optional.empty();
  }

  private Map<Path, Entry> entriesOf(Path folder) throws IOException {
    Map<Path, Entry> known = listings.get(folder);
    if (known != null) {
      return known;
    }
    String start = folder.equals(TOP) ? prefix : prefix + FileNameCodec.textOf(folder) + "/";
    S3Bucket.Folder content = bucket.listFolder(start);
    var entries = new LinkedHashMap<Path, Entry>();
    for (String inner : content.folders()) {
      String name = inner.substring(start.length(), inner.length() - 1);
      add(entries, folder, name, Kind.FOLDER, Instant.EPOCH);
    }
    for (S3Object object : content.objects()) {
      String name = object.key().substring(start.length());
      add(entries, folder, name, Kind.FILE, object.lastModified());
    }
    listings.put(folder, entries);
    return entries;
  }

  /** A key may hold what no path can: "..", an empty name, or a folder's name for a file. */
  private static void add(
      Map<Path, Entry> entries, Path folder, String name, Kind kind, Instant time) {
    Path path =
        name.matches("\\.{0,2}|(?s).*\\x00.*") ? null : folder.resolve(FileNameCodec.pathOf(name));
    if (path == null || entries.containsKey(path)) {
      Path shown = folder.resolve('"' + name.replace("\0", "\\0") + '"');
      entries.putIfAbsent(shown, Entry.of(shown, Kind.BROKEN));
    } else {
      entries.put(path, new Entry(path, kind, time, time, 0));
    }
  }

  @Override
  public InputStream open(Path name) throws IOException {
    return bucket.open(prefix + FileNameCodec.textOf(name));
  }

  @Override
  public String locate(Path name) {
    return bucket.url(prefix + FileNameCodec.textOf(name));
  }

  @Override
  public void save(InputFileList list) throws IOException {
    bucket.put(prefix + InputFileList.nameOf(list.id()), list.text());
  }
}
