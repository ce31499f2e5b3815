package io.nightgrid.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Long JSON as one short string for a Kubernetes object: gzip, then base64. */
public final class CompressedJson {
  private static final int MAX_BYTES = 64 << 20;

  private CompressedJson() {}

  public static String compress(Object value) {
    var bytes = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(bytes)) {
      gzip.write(VersionedJson.write(value).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** Returns the JSON that was packed. */
  public static String decompress(String packed) throws WireFormatException {
    try (var gzip =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
      byte[] json = gzip.readNBytes(MAX_BYTES);
      if (gzip.read() >= 0) {
        throw new WireFormatException("Its content unpacks to more than 64 MiB.");
      }
      return new String(json, UTF_8);
    } catch (IOException | IllegalArgumentException e) {
      throw new WireFormatException("Its content is not gzip in base64.", e);
    }
  }
}
