package io.nightgrid.agent.pki;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** Text made of PEM blocks. */
final class PemCodec {
  static final String CERTIFICATE = "CERTIFICATE";
  static final String PRIVATE_KEY = "PRIVATE KEY";
  static final String REQUEST = "CERTIFICATE REQUEST";

  private PemCodec() {}

  static String write(String type, byte[] der) {
    var text = new StringWriter();
    try (var writer = new PemWriter(text)) {
      writer.writeObject(new PemObject(type, der));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Returns the text without its blocks of other types. */
  static String only(String type, String text) throws IOException {
    return blocks(type, text).stream().map(der -> write(type, der)).collect(Collectors.joining());
  }

  static byte[] first(String type, String text) throws IOException {
    return blocks(type, text).stream()
        .findFirst()
        .orElseThrow(() -> new IOException("it holds no " + type));
  }

  private static List<byte[]> blocks(String type, String text) throws IOException {
    var blocks = new ArrayList<byte[]>();
    try (var reader = new PemReader(new StringReader(text))) {
      PemObject block;
      while ((block = reader.readPemObject()) != null) {
        if (block.getType().equals(type)) {
          blocks.add(block.getContent());
        }
      }
    }
    return blocks;
  }
}
