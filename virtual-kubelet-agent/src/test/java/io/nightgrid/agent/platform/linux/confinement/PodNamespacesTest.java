package io.nightgrid.agent.platform.linux.confinement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodNamespacesTest {
  @TempDir Path root;
  private Path scratch;
  private Path backing;

  @BeforeEach
  void setUp() throws IOException {
    assumeTrue(ProcfsReader.ownUser() == 0, "Namespaces need root.");
    scratch = Files.createDirectories(root.resolve("scratch dir/ng-1"));
    backing = Files.createDirectory(scratch.resolveSibling("ng-1.tmp"));
  }

  @Test
  void temporaryFilesStayInThePodsOwnFoldersAlsoWithScratchBelowTmp() throws IOException {
    String name = root.getFileName() + ".left";
    List<String> prefix = PodNamespaces.prepare(scratch, backing, List.of());

    run(prefix, "touch /tmp/$0 /var/tmp/$0 /dev/shm/$0 \"$PWD/$0\"", name);

    assertThat(List.of("/tmp", "/var/tmp", "/dev/shm"))
        .noneMatch(folder -> Files.exists(Path.of(folder, name)));
    assertThat(scratch.resolve(name)).exists();
    assertThat(backing.resolve("var/tmp").resolve(name)).exists();
    assertThat(run(prefix, "stat -c %a /tmp /dev/shm; ls /tmp/$0", name))
        .isEqualTo("1777\n1777\n/tmp/" + name + "\n");
  }

  @Test
  void sharedMemorySegmentsGoWithThePod() throws IOException {
    String before = Files.readString(Path.of("/proc/sysvipc/shm"));

    assertThat(
            run(PodNamespaces.prepare(scratch, backing, List.of()), "ipcmk -M 54321; ipcs -m", ""))
        .contains("54321");

    assertThat(Files.readString(Path.of("/proc/sysvipc/shm"))).isEqualTo(before);
  }

  @Test
  void hiddenFolderLooksEmpty() throws IOException {
    Path hidden = Path.of("/usr/share/doc");

    assertThat(run(PodNamespaces.prepare(scratch, backing, List.of(hidden)), "ls -A " + hidden, ""))
        .isEmpty();
    assertThat(hidden).isNotEmptyDirectory();
  }

  private String run(List<String> prefix, String script, String argument) throws IOException {
    var argv = new ArrayList<>(prefix);
    argv.addAll(List.of("sh", "-ec", script, argument));
    var command = SystemCommandRunner.command(argv).directory(scratch.toFile());
    return new String(SystemCommandRunner.output(command), UTF_8);
  }
}
