package io.nightgrid.solverinput.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.control.RunningRestartCard;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import io.nightgrid.solverinput.lsdyna.syntax.DeckHeader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointCardsTest extends DeckFiles {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *CONTROL_MPP_IO_NODUMP                               | 1
      $;*control_mpp_io_nod3dump                           | 2
      *CONTROL_MPP_PFILE;gen {;$ nodump;nofull NODUMP}     | 4
      *CONTROL_MPP_IO_NOFULL                               |
      $*CONTROL_MPP_IO_NODUMP                              |
      *END;*CONTROL_MPP_IO_NODUMP                          |
      *CONTROL_MPP_PFILE;decomposition { file nodump }     |
      """)
  void findsWhereDumpsAreTurnedOff(String lines, Long line) throws IOException {
    Path include = write("a.k", lines.replace(';', '\n'));

    LsDynaDeck deck = read("*INCLUDE\na.k\n");

    assertThat(deck.mpp().dumpsDisabled()).isEqualTo(line != null);
    assertThat(deck.errors().stream().map(problem -> problem.at()).toList())
        .isEqualTo(line == null ? List.of() : List.of(new SourceLocation(include, line)));
  }

  @Test
  void pfileCountsTowardsTheDeck() throws IOException {
    LsDynaPfile pfile = LsDynaPfile.read(write("pfile", "general {\nnodump lstc_reduce }"));

    LsDynaDeck deck = LsDynaDeck.read(write("main.k", "*KEYWORD"), pfile);

    assertThat(brief(deck.errors())).containsExactly("DUMPS_DISABLED pfile:2");
    assertThat(deck.mpp()).isEqualTo(pfile.settings());
  }

  @Test
  void findsLstcReduceInEitherForm() throws IOException {
    assertThat(read("*KEYWORD").mpp().lstcReduce()).isFalse();
    assertThat(read("*CONTROL_MPP_IO_LSTC_REDUCE").mpp().lstcReduce()).isTrue();
    assertThat(read("*CONTROL_MPP_PFILE\ngeneral { lstc_reduce }").mpp().lstcReduce()).isTrue();
  }

  @Test
  void directoryInTheDeckIsAnErrorSinceItCannotBeLeftOut() throws IOException {
    assertThat(brief(read("*CONTROL_MPP_PFILE\ndir { local /tmp }").errors()))
        .containsExactly("DIRECTORY_IN_DECK main.k:2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      '      5000         2' | 5000 | 2 | true
      5000.                  | 5000 | 1 | true
      &n,3                   | 250  | 3 | true
      0                      | 0    | 1 | false
      &other                 |      | 1 | true
      """)
  void readsTheRunningRestart(String card, Long cycles, Long files, boolean active)
      throws IOException {
    RunningRestartCard restart =
        read("*PARAMETER\nIn,250\n*DATABASE_BINARY_RUNRSF\n" + card).runningRestart();

    assertThat(restart)
        .extracting(
            RunningRestartCard::cycles, RunningRestartCard::files, RunningRestartCard::isActive)
        .containsExactly(cycles, files, active);
  }

  @Test
  void casesAreReportedOnce() throws IOException {
    LsDynaDeck deck = read("*KEYWORD\n*CASE\n1\n*CASE_BEGIN_1\n*CASE_END_1\n");

    assertThat(brief(deck.errors())).containsExactly("CASES main.k:2");
  }

  @Test
  void encryptedBlockIsSkippedWithAWarning() throws IOException {
    String start = "*INCLUDE\n-----BEGIN PGP MESSAGE-----\n*END\n";

    LsDynaDeck deck = read(start + "-----END PGP MESSAGE-----\n*CONTROL_TERMINATION\n2\n");

    assertThat(brief(deck.problems())).containsExactly("ENCRYPTED main.k:2");
    assertThat(deck.termination().time()).isEqualTo(2);
    assertThat(deck.complete()).isFalse();
    assertThat(brief(read(start).errors())).containsExactly("MALFORMED main.k:2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *KEYWORD 400m                              |
      *KEYWORD jobid = Run7                      | Run7
      *KEYWORD_JOBID;$ c;Run7                    | Run7
      *keyword_id;door,7                         | door_7
      *KEYWORD_ID;door                7                   first | door_7_first
      """)
  void readsTheJobId(String lines, String id) throws IOException {
    assertThat(read(lines.replace(';', '\n')).header().jobId()).isEqualTo(id);
  }

  @Test
  void headerIsTheMainFilesAndCanStartAWrapper() throws IOException {
    write("a.k", "*KEYWORD 1m\n");
    DeckHeader header = read("*INCLUDE\na.k\n*keyword_id 400m NCPU=4 $ big\ndoor\n").header();

    assertThat(header.options()).containsExactly("400m", "NCPU=4");
    assertThat(read(String.join("\n", header.lines())).header()).isEqualTo(header);
  }
}
