package io.nightgrid.agent.platform.linux.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.fixtures.RuntimeFixture;
import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.platform.PodHandle;
import io.nightgrid.agent.platform.PodRunState;
import io.nightgrid.agent.platform.linux.confinement.ProcessConfinement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StuckCleanUpTest {
  private RuntimeFixture fixture;
  private LinuxPodRuntime runtime;
  private volatile boolean stuck = true;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    fixture = new RuntimeFixture(folder);
    fixture.setAsideFor = Duration.ofMillis(20);
    runtime = fixture.runtime(false, new Unkillable());
  }

  @Test
  void podEndsOnlyOnceItsLeftoversAreGoneAndKeepsItsOutcome() throws IOException {
    fixture.script("printf saved > \"$NIGHTGRID_OUTCOME_FILE\"");
    PodHandle run = runtime.start(fixture.launch(), () -> {});
    Waits.until(runtime::quarantineReason, Optional::isPresent);
    assertThat(run.state()).isEqualTo(new PodRunState.CleaningUp(true));
    assertThat(fixture.scratch).isNotEmptyDirectory();

    stuck = false;

    assertThat(RuntimeFixture.end(run))
        .isEqualTo(new PodRunState.Finished(0, "saved", null, false));
    assertThat(runtime.quarantineReason()).isEmpty();
    assertThat(fixture.scratch).isEmptyDirectory();
  }

  @Test
  void hostIsQuarantinedUntilAnEarlierAgentsLeftoversAreGone() throws Exception {
    Files.createDirectory(fixture.scratch.resolve("ng-0123abcd"));
    runtime.removeLeftovers();
    assertThat(runtime.quarantineReason()).contains("A pod's processes or files can't be removed.");

    stuck = false;

    Waits.until(runtime::quarantineReason, Optional::isEmpty);
    assertThat(fixture.scratch).isEmptyDirectory();
  }

  /** Stands in for processes that wait for a file server. */
  private final class Unkillable implements ProcessConfinement, ProcessConfinement.Group {
    @Override
    public boolean kill() throws IOException {
      if (stuck) {
        throw new IOException("Killed processes don't end.");
      }
      return false;
    }

    @Override
    public boolean killLeftovers() throws IOException {
      return kill();
    }

    @Override
    public ProcessConfinement.Group createGroup(long memoryLimitBytes) {
      return this;
    }

    @Override
    public boolean contains(long pid) {
      return false;
    }

    @Override
    public List<String> commandPrefix() {
      return List.of();
    }

    @Override
    public List<Long> members() {
      return List.of();
    }

    @Override
    public boolean ranOutOfMemory() {
      return false;
    }

    @Override
    public void close() {}
  }
}
