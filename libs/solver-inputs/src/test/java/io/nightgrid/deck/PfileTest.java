package io.nightgrid.deck;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PfileTest extends DeckFiles {
  @Test
  void readsSettingsWhateverTheLayout() throws IOException {
    Path file =
        write("p", "\uFEFF# nodump\r\nGEN{LSTC_REDUCE} # nodump\r\ndirectory\r\n{ local $TMP/x }");

    assertThat(Pfile.read(file).settings())
        .isEqualTo(
            new MppSettings(
                null, true, new MppSettings.Directory("$TMP/x", new Location(file, 4)), null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                          | general { lstc_reduce }
      general{nofull}                             | general{ lstc_reduce nofull}
      gen { lstc_reduce }                         | gen { lstc_reduce }
      dir { global /G local;/L rmlocal } gen { }  | dir { rmlocal } gen { lstc_reduce }
      decomp { region { local a } } # end         | decomp { region { local a } } # end general { lstc_reduce }
      """)
  void textForTheRunHasLstcReduceAndNoDirectories(String text, String forRun) throws IOException {
    Pfile pfile = Pfile.read(write("p", text.replace(';', '\n')));

    assertThat(pfile.forRun()).isEqualToNormalizingWhitespace(forRun);
    assertThat(Pfile.read(write("q", pfile.forRun())))
        .isEqualTo(new Pfile(new MppSettings(null, true, null, null), pfile.forRun(), List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"general { nofull", "}", "{ }", "nodump", "dir { local }"})
  void brokenSyntaxIsAnError(String text) throws IOException {
    assertThat(brief(Pfile.read(write("p", "\n" + text)).problems()))
        .containsExactly("MALFORMED p:2");
  }

  @Test
  void isToldFromADeckByItsContent() throws IOException {
    assertThat(Pfile.isOne(write("a.k", "# mine\nGeneral\n{ nodump }"))).isTrue();
    assertThat(Pfile.isOne(write("b", "*CONTROL_MPP_PFILE\ngeneral { nodump }"))).isFalse();
    assertThat(Pfile.isOne(write("c", "general { }\n*KEYWORD"))).isFalse();
    assertThat(Pfile.isOne(write("pfile", ""))).isFalse();
    assertThat(Pfile.isOne(folder)).isFalse();
  }
}
