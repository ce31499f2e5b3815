package io.nightgrid.agent.platform.linux.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostFactsTest {
  private static final String AVX2 = "sse2 ssse3 sse4_1 sse4_2 popcnt avx avx2 fma bmi1 bmi2";

  @ParameterizedTest
  @CsvSource({
    "GenuineIntel, " + AVX2 + ", Intel avx2",
    "AuthenticAMD, " + AVX2 + " sse4a, AMD avx2",
    "GenuineIntel, " + AVX2 + " avx512f avx512cd avx512er, Intel avx2",
    "GenuineIntel, " + AVX2 + " avx512f avx512cd avx512bw avx512dq avx512vl, Intel avx512",
    "AuthenticAMD, sse2 ssse3 sse4_1 sse4_2 popcnt avx fma bmi1, AMD avx",
    "GenuineIntel, sse2 ssse3 sse4_1 sse4_2 popcnt bmi1 bmi2, Intel sse4.2"
  })
  void cpusOfOneVendorAndInstructionSetShareAClass(String vendor, String flags, String expected) {
    String cpuinfo =
        "vendor_id\t: %s\nmodel name\t: Any\nvmx flags\t: vnmi\nflags\t\t: %s\n"
            .formatted(vendor, flags);

    assertThat(CpuClass.of(cpuinfo)).isEqualTo(expected);
  }

  @Test
  void armKeepsItsCoreAndTheModelsTypeIsSpelledAsJobsHaveStoredIt() {
    assertThat(CpuClass.of("Features\t: fp asimd\nCPU part\t: 0xd0c\n")).isEqualTo("0xd0c");

    String model =
        CpuClass.model("model\t\t: 85\nmodel name\t: Intel(R) Xeon(R) W-2245 CPU @ 3.90GHz\n");
    assertThat(LinuxHostInfo.typeName(model, "rhel-9.4"))
        .endsWith("64-intel-r-xeon-r-w-2245-cpu-3.90ghz-rhel-9.4");
  }

  @Test
  void lineThatIsNotUtf8HidesNoOtherLine(@TempDir Path folder) throws IOException {
    Path release = folder.resolve("os-release");
    Files.writeString(release, "NAME=\"B\u00fcro Linux\"\nID=rhel\n", ISO_8859_1);

    assertThat(LinuxHostInfo.field(release.toString(), "ID=(.+)")).contains("rhel");
  }

  @Test
  void mountIsNamedWithoutTheKernelsEscapes() {
    String table = "//nas/cad /mnt/PLANT\\134040\\011cad cifs rw 0 0\n";

    assertThat(NetworkMounts.select(MountEntry.parseAll(table)))
        .containsExactly("/mnt/PLANT\\040\tcad");
  }

  @Test
  void mountsAreThoseOfFileServersAndNameNobody() {
    String table =
        """
        /dev/nvme0n1p2 / xfs rw 0 0
        systemd-1 /proc/sys/fs/binfmt_misc autofs rw 0 0
        auto.proj /proj autofs rw 0 0
        nas:/crash /proj/crash nfs4 rw 0 0
        nas:/ann /home/ann nfs4 rw 0 0
        nas:/bob /home/bob\\012old nfs4 rw 0 0
        //nas/cad /cad\\040data cifs rw 0 0
        nfsd /mnt/nfsd nfsd rw 0 0
        """;

    assertThat(NetworkMounts.select(MountEntry.parseAll(table)))
        .containsExactly("/cad data", "/proj");
  }
}
