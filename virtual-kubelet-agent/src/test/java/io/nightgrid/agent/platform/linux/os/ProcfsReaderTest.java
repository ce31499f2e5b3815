package io.nightgrid.agent.platform.linux.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProcfsReaderTest {
  private final long self = ProcessHandle.current().pid();

  @Test
  void listingFromOneProcessStartsThereAndComesRoundToTheOlderOnes() throws IOException {
    List<Long> pids = ProcfsReader.pidsFrom(self);
    assertThat(pids.get(0)).isEqualTo(self);
    assertThat(pids).contains(1L).doesNotHaveDuplicates();
  }

  @Test
  void lockLimitIsTheHardOne() throws IOException {
    Process process = new ProcessBuilder("cat").start();
    try {
      SystemCommandRunner.run(
          "prlimit", "--pid", Long.toString(process.pid()), "--locks=5:123456789012345678");
      assertThat(ProcfsReader.lockLimit(process.pid())).isEqualTo("123456789012345678");
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void absentProcessHasNoLockLimit() {
    assertThat(ProcfsReader.lockLimit(Integer.MAX_VALUE)).isEmpty();
  }

  /** The kernel refuses all but the first of these, unless the test runs as root. */
  @Test
  void changesOfPriorityInQuickSuccessionNeverStopAKill() throws Exception {
    Process child = new ProcessBuilder("setsid", "sleep", "60").start();
    try {
      for (int change = 0; change < 5; change++) {
        assertThatNoException().isThrownBy(() -> ProcfsReader.restoreSessionPriority(child.pid()));
      }
    } finally {
      child.destroyForcibly();
    }
  }
}
