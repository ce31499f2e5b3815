package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class GrantIT {
  @Test
  void jobOfAnUngrantedUserWaitsAndNamesTheGrant(ExampleSite site) {
    ExampleJob job = site.prepare("wait", "stranger").with("/spec/runAs/user", 54_321).submit();

    assertThat(job.awaitWaiting("nightgrid.io/users").message()).contains("54321");
    assertThat(job.pods()).isEmpty();
  }
}
