package io.nightgrid.agent.platform.linux.confinement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nightgrid.agent.platform.linux.os.ProcfsReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalHomeListerTest {
  private static final int JOB_USER = 4211;

  @TempDir Path root;

  @BeforeEach
  void setUp() throws IOException {
    assumeTrue(ProcfsReader.ownUser() == 0, "Giving folders away needs root.");
  }

  @Test
  void everyOtherPersonsHomeIsFoundHoweverItIsLaidOut() throws IOException {
    Path plain = folder("home/owner", 1000);
    Path ofDomain = folder("home/PLANT/designer", 1_200_345);
    Path linked = folder("data/modeller", 1002);
    Files.createSymbolicLink(root.resolve("home/modeller"), Path.of("../data/modeller"));
    Path elsewhere = folder("users/analyst", 1003);
    folder("home/engineer", JOB_USER);
    folder("home/service", 120);

    assertThat(list("analyst:x:1003:1003::" + elsewhere + ":/bin/sh\n\n+::::::\n", ""))
        .containsExactlyInAnyOrder(plain, ofDomain, linked, elsewhere);
  }

  @Test
  void homesOnAFileServerAreLeftAlone() throws IOException {
    Path local = folder("home/owner", 1000);
    Path remote = folder("home/colleague", 1001);

    assertThat(list("", "files:/colleague " + remote + " nfs4 rw 0 0\n")).containsExactly(local);
    assertThat(list("", "auto.home " + root + "/home autofs rw 0 0\n")).isEmpty();
  }

  @Test
  void homeWithAnAccentInItsPathIsFound() throws IOException {
    Path home = folder("users/j\u00fcrgen", 1000);

    assertThat(list("jurgen:x:1000:1000::" + home + ":/bin/sh\n", "")).containsExactly(home);
  }

  @ParameterizedTest
  @CsvSource({"j\u00fcrgen, j\u00fcrgen", "PLANT\\ann, PLANT\\134ann", "ann lee, ann\\040lee"})
  void homeOnAFileServerIsLeftAloneWhateverItsName(String name, String inTable) throws IOException {
    folder("home/" + name, 1001);

    assertThat(list("", "//files/home " + root + "/home/" + inTable + " cifs rw 0 0\n")).isEmpty();
  }

  @Test
  void carriageReturnInTheNameOfAMountEndsNoLine() throws IOException {
    Path home = folder("home/owner", 1000);

    assertThat(list("", "/dev/sdb1 /mnt/data\r ext4 rw 0 0\n")).containsExactly(home);
  }

  private List<Path> list(String passwd, String mounts) throws IOException {
    return new LocalHomeLister(
            root.resolve("home"),
            Files.writeString(root.resolve("passwd"), passwd),
            Files.writeString(root.resolve("mounts"), "/dev/sda1 / ext4 rw 0 0\n" + mounts))
        .listExcept(JOB_USER);
  }

  private Path folder(String name, int owner) throws IOException {
    return Files.setAttribute(Files.createDirectories(root.resolve(name)), "unix:uid", owner);
  }
}
