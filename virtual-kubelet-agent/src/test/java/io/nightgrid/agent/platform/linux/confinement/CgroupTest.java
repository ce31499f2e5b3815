package io.nightgrid.agent.platform.linux.confinement;

import static io.nightgrid.agent.fixtures.RuntimeFixture.end;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nightgrid.agent.fixtures.RuntimeFixture;
import io.nightgrid.agent.platform.PodHandle;
import io.nightgrid.agent.platform.linux.runtime.LinuxPodRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CgroupTest {
  @TempDir Path folder;
  private Path delegated;

  @AfterEach
  void noPodsCgroupIsLeft() throws IOException {
    if (delegated != null) {
      Files.deleteIfExists(delegated.resolve("agent"));
      Files.delete(delegated);
    }
  }

  @ParameterizedTest
  @MethodSource("mountedHierarchies")
  void daemonThatShedsItsMarkStillDies(String controller, String mount) throws IOException {
    var fixture = new RuntimeFixture(folder);
    LinuxPodRuntime runtime = confined(fixture, controller, mount);
    fixture.script(
        "prlimit --pid $$ --locks=5:5\n" + RuntimeFixture.DAEMONISE + RuntimeFixture.IDLE);
    PodHandle run = runtime.start(fixture.launch(), () -> {});
    assertThat(runtime.ownsProcess(Long.parseLong(fixture.note("rank")))).isTrue();
    assertThat(runtime.usage("uid-1").orElseThrow().memoryBytes()).isPositive();

    run.kill();

    assertThat(end(run).outOfMemory()).isFalse();
    assertThat(fixture.alive("rank")).isFalse();
  }

  @Test
  void podThatOutgrowsItsLimitIsKilled() throws IOException {
    var fixture = new RuntimeFixture(folder);
    LinuxPodRuntime runtime = confined(fixture, "memory", "memory");
    fixture.script("dd if=/dev/zero of=/dev/null bs=200M count=1");
    assertThat(end(runtime.start(fixture.launch(), () -> {})).outOfMemory()).isTrue();
  }

  /** Plain files stand in for the controllers. */
  @Test
  void version2GetsALimitAndNoSwap() throws IOException {
    List<String> files = List.of("memory.max", "memory.swap.max", "memory.oom.group", "cpu.weight");
    for (String file : files) {
      Files.createFile(folder.resolve(file));
    }
    new Cgroup(folder).limitMemory(4096);
    new Cgroup(folder).makeIdle();
    assertThat(files)
        .map(file -> Files.readString(folder.resolve(file)))
        .containsExactly("4096", "0", "1", "1");
  }

  @Test
  void onlyTheAgentsOwnUnitCountsAsDelegated() throws IOException {
    Path unit = Files.createDirectories(folder.resolve("a.slice/nightgrid-agent.service"));
    Files.createFile(unit.resolve("cgroup.procs"));
    Files.createFile(unit.resolveSibling("cgroup.procs"));
    assertThat(
            CgroupDelegation.ofUnit(List.of("0::/a.slice/nightgrid-agent.service/agent"), folder))
        .containsExactly(unit);
    assertThat(CgroupDelegation.ofUnit(List.of("0::/a.slice"), folder)).isEmpty();
  }

  /** Returns this machine's hierarchies: version 1, and version 2 beside it or alone. */
  static Stream<Arguments> mountedHierarchies() {
    return Stream.of("memory", "unified", ".")
        .filter(mount -> Files.exists(Path.of("/sys/fs/cgroup", mount, "cgroup.procs")))
        .map(mount -> Arguments.of(mount.equals("memory") ? "memory" : "", mount));
  }

  /** Delegates a new cgroup below the one that this test runs in. */
  private LinuxPodRuntime confined(RuntimeFixture fixture, String controller, String mount)
      throws IOException {
    Optional<Path> own =
        Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
            .map(line -> line.split(":", 3))
            .filter(fields -> fields[1].equals(controller))
            .map(fields -> Path.of("/sys/fs/cgroup", mount, fields[2]))
            .filter(cgroup -> Files.isWritable(cgroup.resolve("cgroup.procs")))
            .findFirst();
    assumeTrue(fixture.agentUser == 0 && own.isPresent(), "This needs root and that hierarchy.");
    delegated = Files.createDirectory(own.get().resolve("nightgrid-test-" + folder.getFileName()));
    return fixture.runtime(
        true, new CgroupConfinement(List.of(delegated), new UnprivilegedConfinement(folder), true));
  }
}
