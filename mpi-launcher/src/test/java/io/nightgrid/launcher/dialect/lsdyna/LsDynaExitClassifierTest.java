package io.nightgrid.launcher.dialect.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.dialect.AttemptVerdict;
import io.nightgrid.launcher.dialect.RankError;
import io.nightgrid.launcher.dialect.SolverExit;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaLogParser;
import io.nightgrid.protocol.order.LsDynaOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SolverOrder;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.solverinput.lsdyna.control.DeckTerminationCriteria;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LsDynaExitClassifierTest {
  private static final String HALFWAY =
      "    5000 t 5.0000E-03 dt 6.10E-07 flush i/o buffers            02/19/15 20:34:25";
  private static final String CLOSING = " Problem time       =    1.0001E-02";
  private static final String REACHED = " *** termination time reached ***";
  private static final String NORMAL =
      " N o r m a l    t e r m i n a t i o n     02/19/15 20:40:00";
  private static final String LAST_DUMP =
      "    6123 t 6.1230E-03 dt 6.10E-07 write d3dump01 file          02/19/15 20:35:00";
  private static final String LOST = " License routines forcing premature code termination.";
  private static final String ERROR = " E r r o r   t e r m i n a t i o n\r";

  private boolean toldToStop;
  private boolean resumed;
  private List<String> criteria = List.of();
  private List<Integer> statuses = List.of(0, 0);
  private List<RankError> rankErrors = List.of();

  @Test
  void normalBannerMeansStoppedOnlyIfWeAsked() {
    assertThat(judge(HALFWAY, NORMAL).message()).contains("ended early, at time 5.0000E-03");
    toldToStop = true;
    assertThat(judge(HALFWAY, NORMAL).kind()).isEqualTo(Kind.STOPPED);
  }

  @Test
  void earlyEndFailsUnlessTheDeckHasACriterionAndThenKeepsItsPercent() {
    assertThat(judge(HALFWAY, LAST_DUMP, NORMAL).kind()).isEqualTo(Kind.FAILED);
    assertThat(judge(HALFWAY, REACHED, LAST_DUMP, NORMAL).kind()).isEqualTo(Kind.FAILED);
    criteria = List.of("*TERMINATION_SENSOR");

    AttemptVerdict verdict = judge(HALFWAY, LAST_DUMP, NORMAL);

    assertThat(verdict.kind()).isEqualTo(Kind.FINISHED);
    assertThat(verdict.endedEarlyAtPercent()).isEqualTo(61);
    assertThat(judge(HALFWAY, REACHED, NORMAL, CLOSING).endedEarlyAtPercent()).isNull();
  }

  @Test
  void stoppedRunIsFinishedOnlyIfItsTimeSaysSoToo() {
    toldToStop = true;

    assertThat(judge(HALFWAY, REACHED, NORMAL).kind()).isEqualTo(Kind.STOPPED);
    assertThat(judge(HALFWAY, REACHED, NORMAL, CLOSING).kind()).isEqualTo(Kind.FINISHED);
  }

  @Test
  void textThatAReleaseSpellsOtherwiseIsNamedAsASetting() {
    assertThat(judge(NORMAL, CLOSING).message()).contains("spec.lsDyna.finishedText");
    assertThat(judge(HALFWAY).kind()).isEqualTo(Kind.FAILED);
    assertThat(judge(HALFWAY).message()).contains("spec.lsDyna.normalText");
  }

  @Test
  void titleThatQuotesABannerIsNoBanner() {
    assertThat(judge(" title: fix error termination", REACHED, NORMAL, CLOSING).kind())
        .isEqualTo(Kind.FINISHED);
  }

  @Test
  void bannerDoesNotProveAFinishWhileARankIsUnaccountedFor() {
    statuses = List.of(0);

    assertThat(judge(REACHED, NORMAL).kind()).isEqualTo(Kind.INTERRUPTED);
  }

  @Test
  void earliestErrorOfItsOwnIsBlamed() {
    rankErrors =
        List.of(
            new RankError(0, "ws-0", "", false, false, Duration.ofSeconds(9)),
            new RankError(1, "ws-1", "later", true, false, Duration.ofSeconds(1)),
            new RankError(2, "ws-2", "sooner", true, false, Duration.ofSeconds(2)));

    assertThat(judge(HALFWAY, ERROR).message()).endsWith("first in rank 2 on ws-2:\nsooner");
  }

  @Test
  void crashFailsAndAKillFromOutsideInterrupts() {
    statuses = List.of(143, 139);
    assertThat(judge(HALFWAY).message()).contains("code 139 (rank 1 on ws-1)");
    statuses = List.of(1, 137);
    assertThat(judge(HALFWAY).kind()).isEqualTo(Kind.INTERRUPTED);
  }

  @Test
  void licenseThatCameInTheEndDoesNotExcuseALaterError() {
    String refused = " License checkout failed, trying again";

    assertThat(judge(refused, ERROR).kind()).isEqualTo(Kind.LICENSE_DENIED);
    assertThat(judge(refused, HALFWAY, ERROR).kind()).isEqualTo(Kind.FAILED);
  }

  @Test
  void runThatLosesItsLicenseAndEndsInGoodOrderHasNotFinished() {
    criteria = List.of("DTMIN");

    assertThat(judge(HALFWAY, LOST, NORMAL).kind()).isEqualTo(Kind.LICENSE_DENIED);
    assertThat(judge(HALFWAY, LOST, LAST_DUMP, NORMAL).kind()).isEqualTo(Kind.LICENSE_DENIED);
    assertThat(judge(LOST, LAST_DUMP, LAST_DUMP, NORMAL).kind()).isEqualTo(Kind.LICENSE_DENIED);
    assertThat(judge(HALFWAY, LOST, REACHED, NORMAL).kind()).isEqualTo(Kind.LICENSE_DENIED);
    assertThat(judge(HALFWAY, LOST, REACHED, NORMAL, CLOSING).kind()).isEqualTo(Kind.FINISHED);
  }

  @Test
  void errorBeforeTheFirstStepOfAResumePointsAtTheResumeSettings() {
    resumed = true;

    assertThat(judge(" *** Error 1", "  no file", "", ERROR).message())
        .contains("*** Error 1\nno file\n", "spec.lsDyna.resumeSuffix");
    assertThat(judge(HALFWAY, ERROR).message()).doesNotContain("resumeSuffix");
  }

  private AttemptVerdict judge(String... lines) {
    var transcript = new LsDynaLogParser(LsDynaOrder.DEFAULTS);
    List.of(lines).forEach(transcript::add);
    var solver =
        new SolverOrder("r13", "LsDyna", "/dyna", null, Map.of(), List.of(), List.of(), null, null);
    var order = new RunOrder(1, null, null, solver, null, null, null, null);
    List<SolverExit.Rank> ranks =
        IntStream.range(0, statuses.size())
            .mapToObj(
                rank -> new SolverExit.Rank(rank, "ws-" + rank, statuses.get(rank), Duration.ZERO))
            .toList();
    var run = new LsDynaJobContext(order, null, null, null);
    return new LsDynaExitClassifier(
            run,
            new DeckTerminationCriteria(0.01, criteria),
            transcript.summary(),
            resumed,
            toldToStop)
        .classify(new SolverExit(Collections.max(statuses), 2, ranks, "", rankErrors));
  }
}
