package io.nightgrid.agent.pki;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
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

  /** Replaces the file at one stroke. Only the agent's user can read it. */
  void write(TlsCredential credential) throws IOException, GeneralSecurityException {
    Path next = Path.of(path + ".new");
    Files.createDirectories(path.getParent());
    Files.deleteIfExists(next);
    Files.createFile(
        next, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(next, credential.pem(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Files.move(next, path, StandardCopyOption.ATOMIC_MOVE);
  }
}
