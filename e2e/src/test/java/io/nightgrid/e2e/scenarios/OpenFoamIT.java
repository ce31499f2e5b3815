package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("solvers")
@ExtendWith(SharedSiteExtension.class)
class OpenFoamIT {
  private static final String TUTORIALS =
      "/usr/share/doc/openfoam-examples/examples/incompressible";
  private static final Pattern NUMBER = Pattern.compile("-?\\d+\\.?\\d*(e[-+]?\\d+)?");

  @Test
  void cavityWithAProbeLeavesEveryTimeAndRowOfAPlainRun(ExampleSite site) throws IOException {
    // As published, it ends within a second.
    String prepare =
        """
        cp -r %s/icoFoam/cavity/cavity/. .
        echo 'endTime 30; deltaT 0.001; writeInterval 1000; functions { probe { type probes;
          libs (sampling); fields (p U); probeLocations ((0.05 0.05 0.005)); } }' >>system/controlDict
        """
            .formatted(TUTORIALS);
    var run = new ShippedSolverRun(site, "openfoam-cavity", "openfoam", prepare);

    Path results = run.runInterrupted("", 1, 1);
    Path plain = run.runPlainly("blockMesh; icoFoam >/dev/null");

    assertAgree(run, results, plain, 1e-5);
    assertThat(Files.readAllLines(results.resolve("postProcessing/probe/0/U"))).hasSize(30_003);
    run.record("resumed");
  }

  @Test
  void junctionThatIsDecomposedOverTwoDesktopsWritesAtTheTimesOfAPlainRun(ExampleSite site)
      throws IOException {
    // It runs a third longer than published, which leaves time for the interruptions.
    String prepare =
        "cp -r %s/pimpleFoam/RAS/TJunction/. .; echo 'endTime 2;' >>system/controlDict"
            .formatted(TUTORIALS);
    var run = new ShippedSolverRun(site, "openfoam-junction", "openfoam", prepare);

    Path results = run.runInterrupted("", 2, 2);
    Path plain =
        run.runPlainly(
            """
            cp '%s' system
            blockMesh; decomposePar; mpirun -np 2 pimpleFoam -parallel; reconstructPar
            """
                .formatted(results.resolve("system/decomposeParDict")));

    assertAgree(run, results, plain, 1e-2);
    assertThat(results.resolve("2/U")).isNotEmptyFile();
    run.record("resumed");
  }

  /**
   * The tolerance is for a file's root mean square deviation, as a share of its largest number. The
   * junction is symmetric, so rounding decides to which side the flow in a few cells leans.
   */
  private static void assertAgree(ShippedSolverRun run, Path results, Path plain, double tolerance)
      throws IOException {
    List<String> outputs = run.plainOutputs();
    assertThat(ShippedSolverRun.filesIn(results)).containsExactlyInAnyOrderElementsOf(outputs);
    var faults = new ArrayList<String>();
    double worst = 0;
    // The folder "uniform" holds the solver's own counts and sums, which a resume begins anew.
    for (String file : outputs.stream().filter(name -> !name.contains("/uniform/")).toList()) {
      double difference = difference(numbers(results.resolve(file)), numbers(plain.resolve(file)));
      worst = Math.max(worst, difference);
      if (difference > tolerance) {
        faults.add(file + " by " + difference);
      }
    }
    System.out.println("The largest difference from a plain run is " + worst);
    assertThat(faults).isEmpty();
  }

  /** Reads the numbers of a file, but for those of its banner and the lengths of its lists. */
  private static double[] numbers(Path file) throws IOException {
    String data = Files.readString(file).replaceAll("(?s)^.*?// \\* \\*|\\n\\d+\\n\\(", "");
    return NUMBER
        .matcher(data)
        .results()
        .map(MatchResult::group)
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  private static double difference(double[] found, double[] expected) {
    if (found.length != expected.length) {
      return Double.POSITIVE_INFINITY;
    }
    double largest = Double.MIN_NORMAL;
    double squares = 0;
    for (int index = 0; index < found.length; index++) {
      largest = Math.max(largest, Math.abs(expected[index]));
      squares += Math.pow(found[index] - expected[index], 2);
    }
    return Math.sqrt(squares / Math.max(1, found.length)) / largest;
  }
}
