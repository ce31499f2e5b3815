package io.nightgrid.storage.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.protocol.wire.VersionedJson;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** A manifest's last field: the checksum of the text before it. Damage can leave valid JSON. */
final class ManifestChecksum {
  private static final String FIELD = ",\"seal\":\"";

  private ManifestChecksum() {}

  /** Returns a manifest as one line that ends in its checksum. */
  static String serialize(CheckpointManifest manifest) {
    String json = VersionedJson.write(manifest);
    return withChecksum(json.substring(0, json.length() - 1));
  }

  static boolean isIntact(String line) {
    int field = line.lastIndexOf(FIELD);
    return field >= 0 && withChecksum(line.substring(0, field)).equals(line);
  }

  /** Says whether the line has a checksum field, and the checksum is wrong. */
  static boolean isBroken(String line) {
    return line.contains(FIELD) && !isIntact(line);
  }

  private static String withChecksum(String body) {
    var checksum = new CRC32C();
    checksum.update(body.getBytes(UTF_8));
    return body + FIELD + HexFormat.of().toHexDigits((int) checksum.getValue()) + "\"}\n";
  }
}
