package io.nightgrid.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.fixtures.Workbench;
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
  private Workbench bench;
  private HostRuntime runtime;
  private volatile boolean stuck = true;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    bench = new Workbench(folder);
    bench.setAsideFor = Duration.ofMillis(20);
    runtime = bench.runtime(false, new Unkillable());
  }

  @Test
  void podEndsOnlyOnceItsRemainsAreGoneAndKeepsItsOutcome() throws IOException {
    bench.script("printf saved > \"$NIGHTGRID_OUTCOME_FILE\"");
    PodRun run = runtime.start(bench.launch(), () -> {});
    Waits.until(runtime::trouble, Optional::isPresent);
    assertThat(run.state()).isEqualTo(new RunState.Clearing(true));
    assertThat(bench.scratch).isNotEmptyDirectory();

    stuck = false;

    assertThat(Workbench.end(run)).isEqualTo(new RunState.Cleared(0, "saved", null, false));
    assertThat(runtime.trouble()).isEmpty();
    assertThat(bench.scratch).isEmptyDirectory();
  }

  @Test
  void hostIsSetAsideUntilAnEarlierAgentsRemainsAreGone() throws Exception {
    Files.createDirectory(bench.scratch.resolve("ng-0123abcd"));
    runtime.clearLeftovers();
    assertThat(runtime.trouble()).contains("A pod's processes or files can't be removed.");

    stuck = false;

    Waits.until(runtime::trouble, Optional::isEmpty);
    assertThat(bench.scratch).isEmptyDirectory();
  }

  /** Stands in for processes that wait for a file server. */
  private final class Unkillable implements Confinement, Confinement.Enclosure {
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
    public Confinement.Enclosure enclose(long memoryLimitBytes) {
      return this;
    }

    @Override
    public boolean holds(long pid) {
      return false;
    }

    @Override
    public List<String> entry() {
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
