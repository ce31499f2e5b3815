package io.nightgrid.agent.pki;

import io.nightgrid.common.AtomicFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.util.Optional;
import org.bouncycastle.util.encoders.DecoderException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One file for a key and its certificate, so that no crash can leave the two unmatched. */
public record TlsCredentialFile(Path path) {
  private static final Logger LOG = LoggerFactory.getLogger(TlsCredentialFile.class);

  public static TlsCredentialFile client(Path stateDir) {
    return new TlsCredentialFile(stateDir.resolve("pki/client.pem"));
  }

  public static TlsCredentialFile serving(Path stateDir) {
    return new TlsCredentialFile(stateDir.resolve("pki/serving.pem"));
  }

  /** Returns nothing for a damaged file, too: the remedy is the same. */
  public Optional<TlsCredential> read() {
    try {
      return Optional.of(TlsCredential.parse(Files.readString(path)));
    } catch (NoSuchFileException none) {
      return Optional.empty();
    } catch (IOException | GeneralSecurityException | DecoderException e) {
      LOG.warn("{} can't be used: {}", path, e.getMessage());
      return Optional.empty();
    }
  }

  /**
   * Replaces the file atomically, readable only by the agent's user. The draft has a fixed name, so
   * that the next write removes a private key that a crash left behind.
   */
  void write(TlsCredential credential) throws IOException, GeneralSecurityException {
    Path draft = Path.of(path + ".new");
    Files.createDirectories(path.getParent());
    Files.deleteIfExists(draft);
    AtomicFiles.createPrivate(draft, credential.pem().getBytes(StandardCharsets.US_ASCII));
    Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
  }
}
