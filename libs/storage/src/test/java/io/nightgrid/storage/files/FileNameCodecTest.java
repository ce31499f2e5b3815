package io.nightgrid.storage.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FileNameCodecTest {
  /** Plain, Latin-1, UTF-8 whole and broken, and the very characters that stand for bytes. */
  private static final List<String> PIECES =
      List.of("a", "%2B", "%25", "%0A", "%E9", "%C3%A9", "%F0%9F", "%EE%BF%A9", "%EF%BF%BD", "/b");

  @Test
  void everyNameSurvivesAsValidTextThatBeginsWithItsFolders() {
    var random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      var uri = new StringBuilder("file:///nowhere/x");
      random.ints(6, 0, PIECES.size()).forEach(piece -> uri.append(PIECES.get(piece)));
      Path absolute = Path.of(URI.create(uri.toString()));

      for (Path path : List.of(absolute, Path.of("/elsewhere").relativize(absolute))) {
        String text = new String(FileNameCodec.textOf(path).getBytes(UTF_8), UTF_8);

        assertThat((Object) FileNameCodec.pathOf(text)).isEqualTo(path);
        assertThat(text).startsWith(FileNameCodec.textOf(path.getParent()) + "/");
      }
    }
  }

  @Test
  void nameThatIsTextStaysAsItIs() {
    assertThat(FileNameCodec.textOf(Path.of("étude/50% a+b"))).isEqualTo("étude/50% a+b");
  }

  @Test
  void unusedNameIsNumberedAndNeverTooLong() {
    assertThat(FileNameCodec.unusedName("a/x", ".kept", "a/x.kept"::equals))
        .isEqualTo("a/x.kept.2");
    assertThat(FileNameCodec.unusedName("a/" + "é".repeat(127), ".kept", name -> false))
        .isEqualTo("a/" + "é".repeat(125) + ".kept");
  }
}
