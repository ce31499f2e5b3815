package io.nightgrid.grid.blah;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.grid.GatewayFixtures;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.JobQueueMapper;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BlahJobSubmitterTest {
  @TempDir Path folder;
  private List<QueueRules> queues =
      List.of(queue("grid-1nh", 1, 3), queue("grid-1nd", 24, 36), queue("local", 999, 999));
  private final List<String> warnings = new ArrayList<>();
  private int user = 1000;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          -d                          | /queueName                 | grid-1nd
          -q grid_1nh                 | /runTime                   | 3h
          -t 61                       | /queueName                 | grid-1nh
          -t 61                       | /command/timeLimitSeconds  | 120
          -q grid_1nd -t 60           | /queueName                 | grid-1nd
          -n 8                        | /placement/ranksPerHost    | 8
          -n 8 -S 2                   | /placement/ranksPerHost    | 2
          -n 7 -h 2                   | /placement/ranksPerHost    | 4
          -z yes -N 4 -h 3            | /ranks                     | 12
          -n 4 -m 8000                | /requires/memoryPerRank    | 2000Mi
          -a '-R tmp>9\\n#BSUB -c 5'  | /cpuTime                   | 5m
          -s no                       | /command/program           | /bin/sh
          -s yes                      | /command/program           | ./sh
          -v 'A=1;B=x=y z;'           | /env/3/value               | x=y z
          -V '"A=$(id)" "B=\\"q\\""'  | /env/3/value               | "q"
          -- '"" "a\\b  c"'           | /args/1                    | a\\b  c
          -- '"f\\(x\\)\\&y"'          | /args/0                    | f(x)&y
          -- -n 'old style'           | /args/2                    | style
          """)
  void flagReachesTheJob(String flags, String pointer, String value) {
    assertThat(spec("", flags).at(pointer).asText()).isEqualTo(value);
  }

  @Test
  void statedTimeBeatsBlahsQueueAndExtraTextBeatsBoth() {
    String needs = "GlueCEPolicyMaxCPUTime_Max='100'";

    assertThat(spec(needs, "-q default").at("/queueName").asText()).isEqualTo("grid-1nd");
    assertThat(spec(needs, "-q default").at("/cpuTime").asText()).isEqualTo("13h20m");
    assertThat(spec(needs, "-a '-q grid_1nh'").at("/queueName").asText()).isEqualTo("grid-1nh");
    assertThat(warnings).isEmpty();
  }

  @Test
  void jobThatStatesOnlyItsRunTimeGetsAQueueWithCpuTimeForAllItsSlots() {
    String twoHours = "GlueCEPolicyMaxWallClockTime_Min='120'";

    assertThat(spec("", "-n 2 -t 1800").at("/queueName").asText()).isEqualTo("grid-1nh");
    assertThat(spec("", "-n 3 -t 1800").at("/queueName").asText()).isEqualTo("grid-1nd");
    assertThat(spec(twoHours, "").at("/queueName").asText()).isEqualTo("grid-1nd");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'maxRunningJobs':0", "'closesAt':'2020-01-09T06:00:00-05:00'"})
  void closedQueueIsPassedOverUnlessNoneIsOpen(String closing) throws IOException {
    String json = "{'metadata':{'name':'grid-1nh'},'spec':{'maxRunTime':'3h'," + closing + "}}";
    QueueRules closed =
        JobQueueMapper.rules(
            ApiKind.JOB_QUEUE.bind(new ObjectMapper().readTree(json.replace('\'', '"'))));

    queues = List.of(closed, queue("local", 999, 999));
    assertThat(spec("", "-t 60").at("/queueName").asText()).isEqualTo("grid-1nh");
    queues = List.of(closed, new QueueRules("grid-1nd", 0, null, null, null));
    assertThat(spec("", "-t 60").at("/queueName").asText()).isEqualTo("grid-1nd");
  }

  @Test
  void requirementsAndTheVosUserReachTheJob() {
    JsonNode spec =
        spec(
            """
            GlueHostOperatingSystemName='"Rocky Linux 9"'
            GlueHostApplicationSoftwareRunTimeEnvironment[0]='"VO-cms-1.2"'
            GlueHostArchitecturePlatformType='"x86_64"'
            VirtualOrganisation='cms'
            """,
            "");

    assertThat(spec.path("requires").toString().replace('"', '\''))
        .isEqualTo(
            "{'os':'Rocky Linux 9','software':['VO-cms-1.2'],"
                + "'nodeSelector':{'kubernetes.io/arch':'amd64'}}");
    assertThat(spec.at("/runAs/user").asInt()).isEqualTo(5101);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          -q local          | Use one of: grid-1nh, grid-1nd
          -a '-q local'     | no queue "local"
          -g 1              | accelerators
          -a '-J a[1-3]'    | no array
          -o requirements/a | is no folder
          -n many           | no count
          -i absent         | absent does not exist
          -w /absent        | /absent does not exist
          -Z 1              | no flag
          -t                | no value
          -- '"open'        | never closed
          """)
  void impossibleJobIsRefused(String flags, String words) {
    assertThatThrownBy(() -> spec("", flags)).hasMessageContaining(words);
  }

  @Test
  void jobCannotNameAnotherVoInItsRequirementsOrItsExtraText() {
    assertThatThrownBy(() -> spec("VirtualOrganisation='ATLAS'", ""))
        .hasMessageContaining("User 1000 is not of the VO");
    assertThatThrownBy(() -> spec("VirtualOrganisation='cms'", "-a '-G atlas'"))
        .hasMessageContaining("User 1000 is not of the VO");
    user = 5001;
    assertThat(job("VirtualOrganisation='atlas'", "").at("/metadata/labels/nightgrid.io~1vo"))
        .hasToString("\"atlas\"");
  }

  @Test
  void voThatTheSiteDoesNotListIsNotBooked() {
    assertThat(job("VirtualOrganisation='lhcb'", "").at("/metadata/labels")).isEmpty();
    assertThat(warnings).singleElement().asString().contains("lhcb", "ignored");
  }

  @Test
  void jobHasItsUsersGroupsAndUmaskAndExpires() {
    JsonNode spec = spec("", "");

    assertThat(spec.at("/runAs/supplementalGroups")).hasToString("[510]");
    assertThat(spec.path("umask").asText()).isEqualTo("027");
    assertThat(spec.path("ttlSecondsAfterFinished").asLong()).isEqualTo(14 * 24 * 3600);
    // The VO's user is another, and must not get the caller's groups.
    assertThat(spec("VirtualOrganisation='cms'", "").at("/runAs").toString())
        .doesNotContain("[510");
  }

  @Test
  void rootAndUnsafeValuesAreRefused() {
    assertThatThrownBy(() -> spec("JobName='$(id)'", ""))
        .hasMessageContaining("JobName is refused");
    user = 0;
    assertThatThrownBy(() -> spec("", "")).hasMessageContaining("No job runs as root");
  }

  @Test
  void outputThatNamesAFolderGetsAFileInIt() {
    assertThat(spec("", "-o .").at("/command/stdout/path").asText()).isEqualTo("./%J.out");
  }

  private JsonNode spec(String requirements, String flags) {
    return job(requirements, flags).path("spec");
  }

  private JsonNode job(String requirements, String flags) {
    Path file = GatewayFixtures.write(folder.resolve("requirements"), requirements);
    var words =
        new ArrayList<>(List.of("-c", "/bin/sh", "-w", folder.toString(), "-C", file.toString()));
    words.addAll(ShellWordSplitter.split(flags));
    var caller = new BlahpdAccount(user, 100, List.of(510L), "027", folder);
    return new BlahJobSubmitter(
            new BlahSubmitFlags(words),
            GatewayFixtures.read(GatewayFixtures.EXAMPLE),
            caller,
            warnings::add)
        .buildJob(queues);
  }

  private static QueueRules queue(String name, int cpuHours, int runHours) {
    return new QueueRules(name, 0, Duration.ofHours(cpuHours), Duration.ofHours(runHours), null);
  }
}
