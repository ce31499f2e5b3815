package io.nightgrid.grid.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.batch.process.ProgramResult;
import io.nightgrid.grid.GatewayFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The hook as BLAH sources it, on a site that has a stand-in for bqueues and no Kubernetes. */
@Tag("core")
class HookIT {
  private static final String HOOK = "lsf_local_submit_attributes.sh";

  @TempDir Path folder;

  @BeforeEach
  void install() throws IOException {
    Path bin = Path.of(System.getProperty("nightgrid.checkout"), "bin/blah");
    Files.createSymbolicLink(folder.resolve(HOOK), bin.resolve(HOOK));
    GatewayFixtures.write(
            folder.resolve("bqueues"),
            "#!/bin/sh\n[ \"$*\" = -l ] && cat '" + GatewayFixtures.BQUEUES + "'")
        .toFile()
        .setExecutable(true);
  }

  @Test
  void requirementsThatAreNotExportedBecomeDirectives() throws Exception {
    ProgramResult hook =
        source(
            """
            set -eu
            NIGHTGRID_BLAH_CONFIG='%s'
            GlueHostMainMemoryRAMSize_Min='2000'
            GLUEHOSTOPERATINGSYSTEMNAME='"SLC3"'
            GlueHostApplicationSoftwareRunTimeEnvironment[0]='"VO-atlas-release-13.0.30"'
            GlueHostApplicationSoftwareRunTimeEnvironment[1]='"APP-3"'
            GlueHostMainMemoryVirtualSize_Min='1'
            GlueHostLocalFileSystemAvailableSpace_Min='2'
            GlueHostBenchmarkSI00_Min='125'
            GlueHostArchitecturePlatformType='"x86_64"'
            GlueCEPolicyMaxCPUTime_Min='10'
            GlueCEPolicyMaxCPUTime_Max='100'
            JobName='first'
            VirtualOrganisation='cms'
            export NIGHTGRID_JAVA_OPTIONS='"-Xnonsense"'
            """
                .formatted(GatewayFixtures.EXAMPLE));

    assertThat(hook)
        .isEqualTo(
            new ProgramResult(
                0,
                """
                #BSUB -R "select[mem>=2000&&type==SLC3&&swp>=1&&tmp>=2&&cpuf>=1&&x86_64&&atlas13&&APP_3]"
                #BSUB -J first
                #BSUB -G cms
                #BSUB -q grid_1nd
                """,
                ""));
  }

  @Test
  void noRequirementGivesNoLine() throws Exception {
    assertThat(source("Other='1'")).isEqualTo(new ProgramResult(0, "", ""));
  }

  @Test
  void unsafeValueFailsTheHookAndReachesNeitherDirectiveNorShell() throws Exception {
    ProgramResult hook =
        source(
            """
            GlueHostMainMemoryRAMSize_Min='750'
            GlueCEPolicyMaxCPUTime_Min='a[$(touch ran)]'
            JobName='x
            #BSUB -q other'
            """);

    assertThat(hook.status()).isEqualTo(1);
    assertThat(hook.output()).isEqualTo("#BSUB -R \"select[mem>=750]\"\n");
    assertThat(hook.errors())
        .contains("JobName is refused", "GlueCEPolicyMaxCPUTime_Min is refused");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void failingBqueuesIsNamed() throws Exception {
    GatewayFixtures.write(folder.resolve("bqueues"), "#!/bin/sh\necho LSF is down >&2; exit 255");

    ProgramResult hook = source("GlueCEPolicyMaxWallClockTime_Min='5'");

    assertThat(hook.status()).isEqualTo(1);
    assertThat(hook.output()).isEmpty();
    assertThat(hook.errors()).contains("LSF is down");
  }

  private ProgramResult source(String requirements) throws Exception {
    var bash = new ProcessBuilder("bash", "-c", requirements + "\nsource ./" + HOOK);
    bash.environment().merge("PATH", folder + ":", (usual, own) -> own + usual);
    Process process = bash.directory(folder.toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new ProgramResult(process.waitFor(), output, errors);
  }
}
