package io.nightgrid.batch.lsf;

import static io.nightgrid.batch.lsf.LsfReaderTest.read;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.script.BatchScript;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class LsfReaderPropertiesTest {
  private static final List<List<String>> OPTIONS =
      List.of(
          List.of("-n", "4"),
          List.of("-q", "grid_1nd"),
          List.of("-J", "a name"),
          List.of("-W", "3:30"),
          List.of("-c", "600"),
          List.of("-M", "2GB"),
          List.of("-o", "out.%J"),
          List.of("-f", "a >< b"),
          List.of("-cwd", "/tmp/x"),
          List.of("-R", "select[(mem>=2*1000)&&type==SLC3&&defined(a)] same[model]"),
          List.of("-R", "rusage[mem=20:swp=50, tmp=1G] span[hosts=1]"));

  @Property(seed = "1", tries = 300)
  void orderLayoutAndQuotesDoNotChangeTheJob(@ForAll Random random) {
    var options = new ArrayList<>(OPTIONS);
    Collections.shuffle(options, random);
    List<String> breaks =
        List.of(" ", "\t", "\n#BSUB ", " # note\r\n  #  BSUB\t", " \\\n", "\nls\n#BSUB ");
    var text = new StringBuilder("#BSUB");
    for (List<String> option : options) {
      String quote = random.nextBoolean() ? "'" : "\"";
      text.append(breaks.get(random.nextInt(breaks.size())))
          .append(option.get(0) + " " + quote + option.get(1) + quote);
    }

    assertThat(manifest(read(text.toString()))).isEqualTo(manifest(read(plain())));
  }

  @Property(seed = "2", tries = 200)
  void largestBoundHoldsHoweverTheBoundsAreJoined(
      @ForAll @Size(min = 1, max = 6) List<@IntRange(min = 1, max = 1023) Integer> bounds,
      @ForAll Random random) {
    var text = new StringBuilder("#BSUB -R \"type==any");
    for (int bound : bounds) {
      text.append(random.nextBoolean() ? " && " : "\" -R \"")
          .append(random.nextBoolean() ? "mem>=" + bound : "(" + bound + "<mem)");
    }

    assertThat(read(text + "\"").job().manifest().at("/spec/requires/memoryPerRank").asText())
        .isEqualTo(Collections.max(bounds) + "Mi");
  }

  @Property(seed = "3", tries = 3000)
  void damagedScriptGivesAValidJobOrARefusalByLine(@ForAll Random random) {
    var text = new StringBuilder(plain());
    String odd = "\"'\\#[](){}!&|<>=-:,/ \n\t0919%.ex\u00a0\u2028\u0661é";
    for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
      int at = random.nextInt(text.length());
      String piece = String.valueOf(odd.charAt(random.nextInt(odd.length())));
      text.replace(
          at,
          at + random.nextInt(3),
          piece.repeat(random.nextInt(20) == 0 ? 900 : random.nextInt(3)));
    }

    assertValidOrRefused(text.toString());
  }

  @Property(seed = "4", tries = 3000)
  void anyResourceStringGivesAValidJobOrARefusalByLine(@ForAll("resourceSoup") String text) {
    assertValidOrRefused("#BSUB -n 4 -R \"" + text + "\"");
  }

  @Provide
  Arbitrary<String> resourceSoup() {
    var pieces =
        new ArrayList<>(
            List.of(
                ("select[,rusage[,span[,same[,],],mem,mem>,tmp=,cpuf>=,type==,ptile=,defined,(,),!,&&,"
                        + "||,-,/,*,0,2,1G,999999999999,', ,:,a,/job")
                    .split(",")));
    pieces.addAll(List.of("1+".repeat(1000), "a&&".repeat(600), "!".repeat(2000)));
    return Arbitraries.of(pieces).list().ofMaxSize(6).map(list -> String.join("", list));
  }

  /** The patterns are those of the DynaJob's schema. */
  private static void assertValidOrRefused(String text) {
    BatchScript read;
    try {
      read = read(text);
    } catch (BatchScriptException refusal) {
      assertThat(refusal.getMessage().split("\n"))
          .allMatch(line -> line.matches("(note: )?job\\.lsf:\\d+: \\P{Cc}{1,400}"));
      return;
    }
    JsonNode spec = read.job().manifest().path("spec");
    assertThat(read.notes()).allMatch(words -> words.matches("job\\.lsf:\\d+: \\P{Cc}+"));
    assertThat(read.job().manifest().at("/metadata/name").asText())
        .matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
    assertThat(spec.path("ranks").asInt()).isBetween(1, 4096);
    assertThat(spec.at("/requires/minCpuFactor").asDouble()).isBetween(0.0, 1e6);
    for (String time : List.of("runTime", "cpuTime")) {
      assertThat(spec.path(time).asText("1m")).matches("(?=.)(\\d{1,5}h)?(\\d{1,2}m)?");
    }
    for (String size : List.of("memoryPerRank", "scratch", "swap")) {
      assertThat(spec.path("requires").path(size).asText("1Mi")).matches("[1-9]\\d{0,5}[MG]i");
    }
  }

  private static String plain() {
    return String.join(
        "\n",
        OPTIONS.stream()
            .map(each -> "#BSUB %s \"%s\"".formatted(each.get(0), each.get(1)))
            .toList());
  }

  private static JsonNode manifest(BatchScript read) {
    assertThat(read.notes())
        .allMatch(note -> note.matches(".*(This line counts|follows a command|carriage return).*"));
    return read.job().manifest();
  }
}
