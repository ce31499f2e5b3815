package io.nightgrid.cli.completion;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The scripts through which a shell reaches {@link CompleteCommand}. */
enum CompletionScript {
  BASH("completion.bash"),
  ZSH("completion.zsh"),
  KUBECTL("kubectl_complete-nightgrid");

  private final String resource;

  CompletionScript(String resource) {
    this.resource = resource;
  }

  String text() {
    try (InputStream in =
        Objects.requireNonNull(CompletionScript.class.getResourceAsStream(resource))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
