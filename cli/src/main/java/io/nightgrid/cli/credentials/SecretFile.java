package io.nightgrid.cli.credentials;

import io.nightgrid.cli.command.CommandException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes a key or a token to a new file that only its owner can read. */
public final class SecretFile {
  private SecretFile() {}

  public static void create(Path file, String text) {
    try {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      Files.writeString(file, text);
    } catch (FileAlreadyExistsException e) {
      throw CommandException.refused(
          file + " exists, and may hold a secret that is in use. Name another file.", e);
    } catch (IOException e) {
      throw CommandException.unavailable(
          "%s can't be written (%s). Name a file in a folder of yours."
              .formatted(file, e.getClass().getSimpleName()),
          e);
    }
  }
}
