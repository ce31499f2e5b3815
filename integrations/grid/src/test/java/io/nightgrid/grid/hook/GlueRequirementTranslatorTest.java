package io.nightgrid.grid.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.grid.GatewayFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlueRequirementTranslatorTest {
  private final GridSiteConfig example = GatewayFixtures.read(GatewayFixtures.EXAMPLE);
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          GlueHostMainMemoryRAMSize_Min=750               | -R "select[mem>=750]"
          gluehostmainmemoryramsize_min="750"             | -R "select[mem>=750]"
          GlueHostOperatingSystemName="ScientificCERNSLC" | -R "select[type==SLC3]"
          GlueHostOperatingSystemName=Rocky Linux-9       | -R "select[type=='Rocky Linux-9']"
          GlueHostMainMemoryVirtualSize_Min=4000          | -R "select[swp>=4000]"
          GlueHostLocalFileSystemAvailableSpace_Min=9000  | -R "select[tmp>=9000]"
          GlueHostBenchmarkSI00_Min=1100                  | -R "select[cpuf>=8.8]"
          GlueHostArchitecturePlatformType="x86_64"       | -R "select[x86_64]"
          JobName=my job                                  | -J "my job"
          VirtualOrganisation=atlas                       | -G u_atlas
          VirtualOrganisation="vo.example.org"            | -G vo.example.org
          GlueCEPolicyMaxCPUTime_Min=1                    | -q grid_8nm
          GlueCEPolicyMaxCPUTime_Max=60                   | -q grid_8nh
          GlueCEPolicyMaxCPUTime_Max=61                   | -q grid_1nd
          GlueCEPolicyMaxCPUTime_Max=999999999            | -q grid_1nw
          GlueCEPolicyMaxWallClockTime_Min=100            | -q grid_1nh
          """)
  void requirementGivesItsDirective(String assignment, String directive) throws IOException {
    assertThat(lines(example, assignment)).containsExactly("#BSUB " + directive);
  }

  @Test
  void largerOfMinimumAndMaximumIsTheNeed() throws IOException {
    assertThat(lines(example, "GlueCEPolicyMaxCPUTime_Min=10", "GlueCEPolicyMaxCPUTime_Max=100"))
        .containsExactly("#BSUB -q grid_1nd");
    assertThat(
            lines(example, "GlueCEPolicyMaxCPUTime_Min=1", "GlueCEPolicyMaxWallClockTime_Max=181"))
        .containsExactly("#BSUB -q grid_8nh");
  }

  @Test
  void withNoConfigEveryOpenQueueIsAllowedAndTheFactorIsOne() throws IOException {
    assertThat(lines(GatewayFixtures.DEFAULT, "GlueCEPolicyMaxCPUTime_Max=800"))
        .containsExactly("#BSUB -q grid_1nd");
    assertThat(lines(GatewayFixtures.DEFAULT, "GlueCEPolicyMaxCPUTime_Max=20000"))
        .containsExactly("#BSUB -q local");
  }

  @Test
  void sitesUnitsAndConventionsHold(@TempDir Path folder) throws IOException {
    GridSiteConfig site =
        GatewayFixtures.of(
            folder, "{units: {memory: GB}, mhzPerCpuFactor: 2000, queues: [retired]}");

    assertThat(
            lines(
                site, "GlueHostMainMemoryRAMSize_Min=2100", "GlueHostProcessorClockSpeed_Min=3000"))
        .containsExactly("#BSUB -R \"select[mem>=3&&cpuf>=1.5]\"");
    assertThatThrownBy(() -> lines(site, "GlueCEPolicyMaxCPUTime_Max=1"))
        .hasMessageContaining("No queue is open");
  }

  @Test
  void whatCannotBePassedOnIsSaid() throws IOException {
    assertThat(
            lines(
                example,
                "GlueHostMainMemoryRAMSize_Max=9",
                "GlueHostProcessorClockSpeed_Min=1",
                "Other=1"))
        .isEmpty();
    assertThat(warnings).hasSize(2).allMatch(words -> words.contains("is ignored"));
  }

  @Test
  void inTheFileTheLastAssignmentWinsAndBrokenQuotesAreRefused() {
    assertThat(
            GlueRequirements.parse("VirtualOrganisation='a'\nVirtualOrganisation='\"b\"'\n").vo())
        .contains("b");
    assertThat(
            GlueRequirements.parse("VirtualOrganisation='a'; id; : ''\nSubject='O'Neil'")
                .refusals())
        .singleElement()
        .asString()
        .startsWith("VirtualOrganisation is refused");
    assertThatThrownBy(() -> GlueRequirements.parse("JobName='a\n#BSUB -q x'\n"))
        .hasMessageContaining("is refused");
  }

  @Property(seed = "1", tries = 1000)
  void noValueLeavesItsPlaceInADirective(
      @ForAll("names") String name, @ForAll("values") String value) throws IOException {
    assertThat(lines(example, name + "=" + value))
        .hasSizeLessThan(2)
        .allMatch(
            line ->
                line.matches(
                    "#BSUB (-[qGJ] \\w[\\w.+-]*|-J \"[\\w .+-]+\"|-R \"select\\["
                        + "(\\w+>=[\\d.]+|type==\\w+|type=='[\\w .+-]+'|\\w+)]\")"));
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of(GlueAttribute.class).map(attribute -> attribute.variable);
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.of("a,7,7,\",',\n,\r,$(x),`,;, ,],&&,-q,\\,#,\u2028,é".split(","))
        .list()
        .ofMaxSize(4)
        .map(pieces -> String.join("", pieces));
  }

  private List<String> lines(GridSiteConfig site, String... assignments) throws IOException {
    String queues = Files.readString(GatewayFixtures.BQUEUES);
    var hook =
        new GlueRequirementTranslator(
            GlueRequirements.of(List.of(assignments)), site, GlueRequirementTranslator.Target.LSF);
    return Stream.concat(
            hook.directives(warnings::add).stream(),
            hook.queue(() -> BqueuesParser.parseOpenQueues(queues)).stream())
        .map(GlueRequirementTranslator::formatDirective)
        .toList();
  }
}
