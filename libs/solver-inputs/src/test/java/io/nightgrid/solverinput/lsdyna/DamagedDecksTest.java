package io.nightgrid.solverinput.lsdyna;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Fuzzes the reader with a sound deck, its include and its pfile, each damaged at random. */
class DamagedDecksTest extends DeckFiles {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 1500);
  private static final List<String> NAMES = List.of("main.k", "parts/end.k", "pfile");
  private static final Map<String, String> SOUND =
      Map.of(
          "main.k",
          """
          *KEYWORD_ID 400m
          front
          *PARAMETER
          R tend          0.12I every          500
          *PARAMETER_EXPRESSION
          R later   max(tend,0.1)*2
          *INCLUDE_PATH_RELATIVE
          parts
          *INCLUDE
          end.k
          *DATABASE_BINARY_RUNRSF
          &every,2
          *CONTROL_MPP_PFILE
          general { lstc_reduce }
          *END
          """,
          "parts/end.k",
          "*KEYWORD\n*CONTROL_TERMINATION\n    &later\n*END\n",
          "pfile",
          "directory { local /tmp/x }\ndecomposition { sy 2 } # note\n");

  @Test
  void damageGivesATimeOrAProblemWithARemedyAndNeverAnException() throws IOException {
    for (String name : NAMES) {
      write(name, SOUND.get(name));
    }
    assertThat(read().termination().time()).isEqualTo(0.24);

    for (int seed = 0; seed < ROUNDS; seed++) {
      String name = NAMES.get(seed % NAMES.size());
      String damaged = damage(SOUND.get(name), new Random(seed));
      Files.writeString(folder.resolve(name), damaged, ISO_8859_1);

      LsDynaDeck deck = read();

      Double time = deck.termination().time();
      assertThat(time == null ? !deck.problems().isEmpty() : Double.isFinite(time) && time >= 0)
          .as(damaged)
          .isTrue();
      assertThat(deck.problems()).as(damaged).noneMatch(problem -> problem.remedy().isBlank());
      write(name, SOUND.get(name));
    }
  }

  private LsDynaDeck read() {
    return LsDynaDeck.read(folder.resolve("main.k"), LsDynaPfile.read(folder.resolve("pfile")));
  }

  private static String damage(String sound, Random random) {
    var text = new StringBuilder(sound);
    for (int edits = 1 + random.nextInt(4); edits > 0 && !text.isEmpty(); edits--) {
      int at = random.nextInt(text.length());
      int end = Math.min(text.length(), at + 1 + random.nextInt(12));
      switch (random.nextInt(5)) {
        case 0 -> text.setCharAt(at, (char) random.nextInt(256));
        case 1 -> text.delete(at, end);
        case 2 -> text.insert(random.nextInt(text.length()), text.substring(at, end));
        case 3 -> text.insert(at, text.substring(at, end).repeat(random.nextInt(600)));
        default -> text.setLength(at);
      }
    }
    return text.toString();
  }
}
