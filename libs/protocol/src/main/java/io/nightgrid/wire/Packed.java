package io.nightgrid.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Long JSON as one short string for a Kubernetes object: gzip, then base64. */
public final class Packed {
  private static final int MOST_BYTES = 64 << 20;

  private Packed() {}

  public static String of(Object value) {
    var bytes = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(bytes)) {
      gzip.write(Json.write(value).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /** Returns the JSON that was packed. */
  public static String json(String packed) throws FormatException {
    try (var gzip =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
      byte[] json = gzip.readNBytes(MOST_BYTES);
      if (gzip.read() >= 0) {
        throw new FormatException("Its content unpacks to more than 64 MiB.");
      }
      return new String(json, UTF_8);
    } catch (IOException | IllegalArgumentException e) {
      throw new FormatException("Its content is not gzip in base64.", e);
    }
  }
}
