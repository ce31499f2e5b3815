package io.nightgrid.agent.platform.linux.sensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessClassifierTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "0::/user.slice/user-1000.slice/session-3.scope, 1000, true",
    "0::/user.slice/user-1000.slice/user@1000.service/app.slice/build.scope, 0, true",
    "1:name=systemd:/user.slice/user-4211.slice/session-3.scope, 4211, true",
    "0::/user.slice/user-0.slice/session-9.scope, 0, false",
    "0::/user.slice/user-120.slice/session-c1.scope, 120, false",
    "0::/system.slice/puppet.service, 0, false",
    "1:name=systemd:/system.slice/scanner.service, 5000, false",
    "0::/machine.slice/machine-qemu.scope, 64055, false",
    "0::/init.scope, 0, false",
    "0::/, 1000, true",
    "0::/, 65534, false"
  })
  void sliceAndThenUserSayWhoseAProcessIs(String cgroup, long user, boolean person) {
    assertThat(ProcessClassifier.worksForPerson("4:cpu:/\n" + cgroup + "\n", user))
        .isEqualTo(person);
  }

  @ParameterizedTest
  @CsvSource({
    "nxnode.bin, /usr/NX/bin/nxnode.bin -H 31, true",
    "nxcodec.bin, /usr/NX/bin/nxcodec.bin, true",
    "nxnode.bin, /usr/NX/bin/nxnode.bin, false",
    "nxserver.bin, /usr/NX/bin/nxserver.bin --daemon, false",
    "grep, grep -H nxnode.bin, false"
  })
  void noMachineCountsOnlyWithAClient(String name, String command, boolean connected) {
    assertThat(ProcessClassifier.servesNoMachineClient(name, List.of(command.split(" ", -1))))
        .isEqualTo(connected);
  }

  /** A shell under sshd's name stands in for the process that serves a connection. */
  @ParameterizedTest
  @CsvSource({
    "sshd, 54211, true",
    "sshd-session, 54211, true",
    "sshd, 0, false",
    "cron, 54211, false"
  })
  void commandUnderAPersonsSshConnectionIsFound(String parent, long user, boolean found)
      throws IOException {
    assumeTrue(ProcfsReader.ownUser() == 0, "Only root may start another user's process.");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path program = Files.copy(Path.of("/bin/sh"), folder.resolve(parent));
    Process server =
        new ProcessBuilder(
                "setsid", "setpriv", "--reuid=" + user, program.toString(), "-c", "cat; :")
            .start();
    try {
      long command =
          Waits.until(() -> server.children().findAny(), Optional::isPresent).orElseThrow().pid();
      assertThat(
              ProcessClassifier.isSshCommand(
                  ProcfsReader.stat(command).orElseThrow(),
                  ProcfsReader.stat(server.pid()).orElseThrow()))
          .isEqualTo(found);
    } finally {
      server.getOutputStream().close();
    }
  }
}
