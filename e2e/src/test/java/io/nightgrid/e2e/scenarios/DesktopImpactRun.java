package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LammpsImpactExample;

/** The impact example as the scenarios use it: short, and started on desktops. */
final class DesktopImpactRun {
  private static final int LEGS = 16;

  private DesktopImpactRun() {}

  static ExampleJob prepare(ExampleSite site, String name) {
    return new LammpsImpactExample(site, LEGS)
        .prepare(name)
        .with("/spec/placement/hosts", "Desktops")
        .with("/spec/checkpoint/every", "2s");
  }

  /** Opens the window, submits the job and waits for its first running restart. */
  static ExampleJob startAndCheckpoint(ExampleSite site, String name) {
    site.openWindow();
    ExampleJob job = prepare(site, name).submit();
    job.awaitCheckpoint(1, 0);
    return job;
  }

  /** Lets the job end on any host, and checks its result against an uninterrupted run's. */
  static void assertFinishesWithTheRightResult(ExampleSite site, ExampleJob job) {
    job.letFinish();
    job.with("/spec/placement/hosts", "Any").submit().awaitPhase("Succeeded");

    assertThat(job.result(LammpsImpactExample.RESULT))
        .isNotEmptyFile()
        .hasSameBinaryContentAs(new LammpsImpactExample(site, LEGS).uninterruptedResult());
  }
}
