package io.nightgrid.launcher.dialect.lsdyna;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LstcLicenseQueueMonitorTest {
  private static final String LIST =
      """
                           Running Programs
          User             Host          Program              Started       # procs
      -----------------------------------------------------------------------------
           ann     4711@ws-0412          MPPDYNA          Wed Oct 20 10:00    12
                           Queued Programs
          User             Host          Program              Started       # procs
      -----------------------------------------------------------------------------
           bob      815@ws-0007.styling. MPPDYNA          Wed Oct 20 10:05    12
      """;

  @Test
  void onlyARunBelowTheHeadingIsQueuedHoweverItsHostIsSpelled() {
    assertThat(LstcLicenseQueueMonitor.listsAsQueued(LIST, "815@ws-0007")).isTrue();
    assertThat(LstcLicenseQueueMonitor.listsAsQueued(LIST, "815@ws-0007.styling.example.com"))
        .isTrue();
    assertThat(LstcLicenseQueueMonitor.listsAsQueued(LIST, "4711@ws-0412")).isFalse();
    assertThat(LstcLicenseQueueMonitor.listsAsQueued(LIST, "15@ws-0007")).isFalse();
    assertThat(LstcLicenseQueueMonitor.listsAsQueued(LIST, "815@ws-000")).isFalse();
    assertThat(
            LstcLicenseQueueMonitor.listsAsQueued(
                "4711@ws-0412\nNo programs queued\n", "4711@ws-0412"))
        .isFalse();
  }
}
