package io.nightgrid.solverinput.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lsdyna.pfile.LsDynaMppSettings;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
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

    LsDynaPfile pfile = LsDynaPfile.read(file);

    assertThat(pfile.settings()).isEqualTo(LsDynaMppSettings.LSTC_REDUCE);
    assertThat(brief(pfile.problems())).containsExactly("DIRECTORY_IN_PFILE p:4");
    assertThat(pfile.problems().get(0).cause()).contains("local $TMP/x");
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
    LsDynaPfile pfile = LsDynaPfile.read(write("p", text.replace(';', '\n')));

    assertThat(pfile.forRun()).isEqualToNormalizingWhitespace(forRun);
    assertThat(LsDynaPfile.read(write("q", pfile.forRun())))
        .isEqualTo(new LsDynaPfile(LsDynaMppSettings.LSTC_REDUCE, pfile.forRun(), List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"general { nofull", "}", "{ }", "nodump", "dir { local }"})
  void brokenSyntaxIsAnError(String text) throws IOException {
    assertThat(brief(LsDynaPfile.read(write("p", "\n" + text)).problems()))
        .containsExactly("MALFORMED p:2");
  }

  @Test
  void isToldFromADeckByItsContent() throws IOException {
    assertThat(LsDynaPfile.looksLikePfile(write("a.k", "# mine\nGeneral\n{ nodump }"))).isTrue();
    assertThat(LsDynaPfile.looksLikePfile(write("b", "*CONTROL_MPP_PFILE\ngeneral { nodump }")))
        .isFalse();
    assertThat(LsDynaPfile.looksLikePfile(write("c", "general { }\n*KEYWORD"))).isFalse();
    assertThat(LsDynaPfile.looksLikePfile(write("pfile", ""))).isFalse();
    assertThat(LsDynaPfile.looksLikePfile(folder)).isFalse();
  }
}
