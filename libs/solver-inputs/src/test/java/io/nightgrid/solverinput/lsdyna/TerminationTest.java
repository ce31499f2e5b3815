package io.nightgrid.solverinput.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.solverinput.lsdyna.control.DeckTerminationCriteria;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TerminationTest extends DeckFiles {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      '      0.12'                     | 0.12
      '0.12,0,0.0'                     | 0.12
      ' 2.00000-3'                     | 0.002
      '    1.5D+2'                     | 150
      '1.25000000         0'           | 1.25
      '      0.12 $ seconds, not ms'   | 0.12
      '     &tend'                     | 4
      '     &TEND'                     | 4
      '    -&back'                     | 3
      '<tend/2>,0'                     | 2
      """)
  void readsTheEndTime(String card, double time) throws IOException {
    LsDynaDeck deck =
        read(
            "*PARAMETER\nR tend           4.0Rback             -3\n*CONTROL_TERMINATION\n$ c\n"
                + card);

    assertThat(deck.termination()).isEqualTo(new DeckTerminationCriteria(time, List.of()));
    assertThat(deck.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"&nothing", "soon", "-1.0", "1e999", "0.1 0 0", ",5", "NaN", "1f"})
  void leavesAnUnclearEndTimeUnknown(String card) throws IOException {
    LsDynaDeck deck = read("*CONTROL_TERMINATION\n" + card);

    assertThat(deck.termination().time()).isNull();
    assertThat(brief(deck.problems())).containsExactly("UNKNOWN_TERMINATION main.k:2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      &a+b*2                | 8
      (a + b) * 2           | 10
      -a*-b                 | 6
      a**b/4                | 2
      n/2                   | 3
      n/4.                  | 1.5
      1.0-3+a*2             | 2
      max(a,SQRT(abs(-16))) | 4
      n/4                   |
      -a**2+9               |
      a**b**2               |
      a/0                   |
      sin(a)                |
      a b                   |
      (a                    |
      missing*2             |
      """)
  void evaluatesOnlyFormulasWithOneMeaning(String formula, Double time) throws IOException {
    LsDynaDeck deck =
        read(
            "*PARAMETER\nRa,2,R b,3\nI n,6\n*PARAMETER_EXPRESSION\nR tend    "
                + formula
                + "\n*CONTROL_TERMINATION\n&tend\n");

    assertThat(deck.termination().time()).isEqualTo(time);
  }

  @Test
  void formulaMayUseCommasAndContinue() throws IOException {
    LsDynaDeck deck =
        read(
            """
        *PARAMETER_EXPRESSION
        Rhalf,1./2
        R tend    half*
                  min(8,10)
        *CONTROL_TERMINATION
        &tend
        """);

    assertThat(deck.termination().time()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *PARAMETER;Rt,1;Rt,2                          | 1
      *PARAMETER_DUPLICATION;4;*PARAMETER;Rt,1;Rt,2 | 2
      *PARAMETER_DUPLICATION;5;*PARAMETER;Rt,1;Rt,2 | 1
      *PARAMETER_MUTABLE;Rt,1;*PARAMETER;Rt,2;Rt,3  | 3
      *PARAMETER;Rt,1;*PARAMETER_LOCAL;Rt,2         | 2
      *INCLUDE;local.k;*PARAMETER;Rt,1              | 1
      *INCLUDE;local.k                              |
      *PARAMETER;Rt,1;RT,2                          |
      *PARAMETER;It,1.5                             |
      """)
  void choosesAmongDefinitions(String lines, Double time) throws IOException {
    write("local.k", "*PARAMETER_LOCAL\nRt,9\n");

    LsDynaDeck deck = read(lines.replace(';', '\n') + "\n*CONTROL_TERMINATION\n&t\n");

    assertThat(deck.termination().time()).isEqualTo(time);
  }

  @Test
  void parameterMayBeDefinedAfterItsUse() throws IOException {
    assertThat(read("*CONTROL_TERMINATION\n&t\n*PARAMETER\nRt,7\n").termination().time())
        .isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *KEYWORD LONG=Y;*CONTROL_TERMINATION        | 1.00000005
      *keyword 20m long = y;*control_termination  | 1.00000005
      *KEYWORD;*CONTROL_TERMINATION+              | 1.00000005
      *KEYWORD;*CONTROL_TERMINATION +             | 1.00000005
      *KEYWORD LONG=Y;*CONTROL_TERMINATION -      | 1
      *KEYWORD LONG=S;*CONTROL_TERMINATION        | 1
      *NODE +;*CONTROL_TERMINATION                | 1
      """)
  void cutsFieldsByTheFormatInForce(String lines, double time) throws IOException {
    LsDynaDeck deck = read(lines.replace(';', '\n') + "\n     1.00000005\n");

    assertThat(deck.termination().time()).isEqualTo(time);
  }

  @Test
  void includeInheritsTheLongFormat() throws IOException {
    write("a.k", "*KEYWORD\n*CONTROL_TERMINATION\n                0.25\n");

    assertThat(read("*KEYWORD LONG=Y\n*INCLUDE\na.k").termination().time()).isEqualTo(0.25);
  }

  @Test
  void listsOtherCriteriaButNotTheDefaultMassLimit() throws IOException {
    assertThat(
            read("*CONTROL_TERMINATION\n       1.0         0       0.0       0.01.000000E8")
                .termination()
                .otherCriteria())
        .isEmpty();
    assertThat(
            read("*CONTROL_TERMINATION\n1,500,,&e,5\n*termination_sensor\n1")
                .termination()
                .otherCriteria())
        .containsExactly("ENDCYC", "ENDENG", "ENDMAS", "*TERMINATION_SENSOR");
  }

  @Test
  void twoCardsMustAgree() throws IOException {
    String card = "*CONTROL_TERMINATION\n";

    assertThat(read(card + "1\n" + card + "1.0\n").termination().time()).isEqualTo(1);
    assertThat(read(card + "1\n" + card + "2\n" + card + "1\n").termination().time()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"1.0, 5", "0.001,"})
  void timeIsUnknownWhereATransformChangesItsUnit(String factor, Double time) throws IOException {
    write("a.k", "*CONTROL_TERMINATION\n5\n");

    LsDynaDeck deck = read("*INCLUDE_TRANSFORM\na.k\n0,0\n\n1000.," + factor + "\n0\n");

    assertThat(deck.termination().time()).isEqualTo(time);
    assertThat(deck.errors()).isEmpty();
  }

  @Test
  void blankLineBeforeTheCardIsPointedOut() throws IOException {
    LsDynaDeck deck = read("*CONTROL_TERMINATION\n\n3\n");

    assertThat(deck.termination().time()).isEqualTo(3);
    assertThat(brief(deck.problems())).containsExactly("DOUBTFUL main.k:2");
  }
}
