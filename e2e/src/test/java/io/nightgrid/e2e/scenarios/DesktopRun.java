package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.Impact;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Site;

/** The impact example as the scenarios use it: short, and started on desktops. */
final class DesktopRun {
  private static final int LEGS = 16;

  private DesktopRun() {}

  static Job prepare(Site site, String name) {
    return new Impact(site, LEGS)
        .prepare(name)
        .with("/spec/placement/hosts", "Desktops")
        .with("/spec/checkpoint/every", "2s");
  }

  /** Opens the window, submits the job and waits for its first running restart. */
  static Job startAndCheckpoint(Site site, String name) {
    site.openWindow();
    Job job = prepare(site, name).submit();
    job.awaitCheckpoint(1, 0);
    return job;
  }

  /** Lets the job end on any host, and checks its result against an uninterrupted run's. */
  static void assertFinishesWithTheRightResult(Site site, Job job) {
    job.letFinish();
    job.with("/spec/placement/hosts", "Any").submit().awaitPhase("Succeeded");

    assertThat(job.result(Impact.RESULT))
        .isNotEmptyFile()
        .hasSameBinaryContentAs(new Impact(site, LEGS).uninterruptedResult());
  }
}
