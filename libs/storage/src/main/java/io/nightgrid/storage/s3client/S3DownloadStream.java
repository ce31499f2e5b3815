package io.nightgrid.storage.s3client;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * An object's content, checked against its length. The JDK's HTTP client takes a closed connection
 * for the end, and an intact checkpoint would then be given up as damaged.
 */
final class S3DownloadStream extends InputStream {
  private final InputStream body;
  private long missing;

  S3DownloadStream(InputStream body, long length) {
    this.body = body;
    this.missing = length;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count;
    try {
      count = body.read(buffer, offset, length);
    } catch (SdkException e) {
      throw new IOException("A download failed: " + e.getMessage(), e);
    }
    if (count < 0 && missing > 0) {
      throw new EOFException("A download broke off %d bytes before its end.".formatted(missing));
    }
    missing -= Math.max(count, 0);
    return count;
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
